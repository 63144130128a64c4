//===- Names.cpp - What declarations are called, and where ----------------===//
//
// Spells names, keys and file paths the way the facts want them.
//
//===----------------------------------------------------------------------===//

#include "extract/Names.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/GlobalDecl.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace pooltidy::extraction {

Names::Names(ASTContext &Context, facts::UnitBuilder &Unit)
    : Sources(Context.getSourceManager()), Unit(Unit),
      Mangler(ItaniumMangleContext::create(Context, Context.getDiagnostics())) {
  Unit.MainFile = file(Sources.getMainFileID()).Name;
  UnitSuffix = ("@" + Unit.string(Unit.MainFile)).str();
}

Names::File Names::file(FileID ID) {
  auto [Known, IsNew] = Files.try_emplace(ID);
  if (!IsNew)
    return Known->second;
  const OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(ID);
  if (!Entry)
    return {};
  FileManager &Manager = Sources.getFileManager();
  SmallString<256> Name(Entry->getName());
  Manager.makeAbsolutePath(Name);
  // Going up from a symbolic link leads somewhere else than the text says.
  if (llvm::sys::path::remove_dots(Name, /*remove_dot_dot=*/true) &&
      !Manager.getVirtualFileSystem().exists(Name))
    Name = Manager.getCanonicalName(*Entry);
  const bool IsSource =
      ID == Sources.getMainFileID() ||
      llvm::is_contained({".cpp", ".cc", ".cxx", ".c++", ".C", ".c"},
                         llvm::sys::path::extension(Name));
  return Known->second = {Unit.intern(Name), IsSource};
}

facts::Location Names::location(SourceLocation Loc) {
  if (Loc.isInvalid())
    return {};
  const auto [ID, Offset] = Sources.getDecomposedLoc(Sources.getFileLoc(Loc));
  const facts::Index Name = file(ID).Name;
  if (!Name)
    return {};
  const unsigned Line = Sources.getLineNumber(ID, Offset);
  return {Name, Line, Sources.getColumnNumber(ID, Offset)};
}

void Names::addMacroCalls(SourceLocation Loc) {
  for (SourceLocation Level = Loc; Level.isMacroID();
       Level = Sources.getImmediateExpansionRange(Level).getBegin()) {
    const SourceLocation Spelled = Sources.getSpellingLoc(Level);
    const FileID ID = Sources.getFileID(Spelled);
    auto [Known, IsNew] = HasNoLint.try_emplace(ID);
    // A library's comments say nothing of the code that its macros wrap.
    if (IsNew)
      Known->second = !Sources.isInSystemHeader(Spelled) &&
                      Sources.getBufferData(ID).contains("NOLINT");
    if (Known->second)
      Unit.MacroCalls.push_back({location(Loc), location(Spelled)});
  }
}

bool Names::isInSource(SourceLocation Loc) {
  return Loc.isValid() &&
         file(Sources.getFileID(Sources.getExpansionLoc(Loc))).IsSource;
}

bool Names::isInSystemHeader(const Decl *D) const {
  return Sources.isInSystemHeader(D->getLocation());
}

/// The last part of a qualified name; empty for a scope that is left out.
static std::string ownName(const NamedDecl *D) {
  if (const auto *Space = dyn_cast<NamespaceDecl>(D))
    return Space->isInline() ? "" : Space->getName().str();
  if (const auto *Tag = dyn_cast<TagDecl>(D); Tag && !Tag->getIdentifier()) {
    if (const TypedefNameDecl *Alias = Tag->getTypedefNameForAnonDecl())
      return Alias->getName().str();
    const auto *Class = dyn_cast<CXXRecordDecl>(Tag);
    return Class && Class->isLambda() ? "(lambda)" : "(anonymous)";
  }
  if (const auto *Conversion = dyn_cast<CXXConversionDecl>(D))
    return Conversion->getConversionType()->isBooleanType() ? "operator bool"
                                                            : "operator T";
  if (isa<CXXConstructorDecl, CXXDestructorDecl>(D))
    return (isa<CXXDestructorDecl>(D) ? "~" : "") +
           ownName(cast<CXXMethodDecl>(D)->getParent());
  return D->getNameAsString();
}

Names::Path Names::path(const NamedDecl *D) {
  if (auto Known = Paths.find(D); Known != Paths.end())
    return Known->second;
  const DeclContext *Outer = D->getDeclContext();
  while (Outer && !isa<NamedDecl>(Outer))
    Outer = Outer->getParent();
  Path Result = Outer ? path(cast<NamedDecl>(Outer)) : Path();
  if (const std::string Own = ownName(D); !Own.empty()) {
    Result.Name =
        StringRef(Result.Name.empty() ? Own : (Result.Name + "::" + Own).str())
            .copy(Text);
    if (const models::Reading How = models::builtIns().Scopes.find(Result.Name);
        How != models::Reading::AsEnclosing)
      Result.How = How;
    Result.IsReadInPart |= Result.How == models::Reading::WhatCarries;
  }
  return Paths[D] = Result;
}

std::string Names::key(const ValueDecl *D) {
  std::string Key;
  llvm::raw_string_ostream Out(Key);
  if (!Mangler->shouldMangleDeclName(D))
    Out << D->getDeclName();
  else if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(D))
    Mangler->mangleName(GlobalDecl(Constructor, Ctor_Complete), Out);
  else if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(D))
    Mangler->mangleName(GlobalDecl(Destructor, Dtor_Complete), Out);
  else if (const auto *Function = dyn_cast<FunctionDecl>(D))
    Mangler->mangleName(GlobalDecl(Function), Out);
  else
    Mangler->mangleName(GlobalDecl(cast<VarDecl>(D)), Out);
  return D->isExternallyVisible() ? Key : Key + UnitSuffix;
}

std::string Names::key(QualType T) {
  std::string Key;
  llvm::raw_string_ostream Out(Key);
  Mangler->mangleCXXRTTIName(T, Out);
  Key.erase(0, StringRef("_ZTS").size());
  return isExternallyVisible(T->getLinkage()) ? Key : Key + UnitSuffix;
}

} // namespace pooltidy::extraction
