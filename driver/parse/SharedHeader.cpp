//===- SharedHeader.cpp - One precompiled header for many files -----------===//
//
// The three frontend actions: precompile, parse on top of that, parse alone.
//
//===----------------------------------------------------------------------===//

#include "parse/SharedHeader.h"
#include "Parse.h"
#include "extract/Extract.h"
#include "extract/Pruning.h"
#include "parse/Fit.h"
#include "parse/Watcher.h"
#include "store/Archive.h"
#include "clang/Basic/Version.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/MultiplexExternalSemaSource.h"
#include "clang/Sema/Sema.h"
#include "clang/Serialization/ASTReader.h"
#include "clang/Serialization/ASTWriter.h"

using namespace clang;

namespace pooltidy::parse {
namespace {

template <class... Consumers>
std::unique_ptr<ASTConsumer> withPruner(CompilerInstance &Compiler,
                                        Consumers... Others) {
  // Clang then asks the consumers about each body.
  Compiler.getFrontendOpts().SkipFunctionBodies = true;
  std::vector<std::unique_ptr<ASTConsumer>> All;
  All.push_back(createPruner());
  (All.push_back(std::move(Others)), ...);
  return std::make_unique<MultiplexConsumer>(std::move(All));
}

bool hasErrors(const ASTContext &Context) {
  return Context.getDiagnostics().hasErrorOccurred();
}

/// Ends the shared header, to give Finisher a turn while Sema is still open.
constexpr llvm::StringLiteral LastDeclaration =
    "#ifdef __cplusplus\nextern \"C++\" {}\n#endif\n";

/// Does once what Clang would leave to the end of every file.
class Finisher : public SemaConsumer {
public:
  explicit Finisher(Lookups &Names) : Names(Names) {}

private:
  void InitializeSema(Sema &Given) override { S = &Given; }

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    if (Group.isSingleDecl() && S->getSourceManager().isWrittenInMainFile(
                                    Group.getSingleDecl()->getLocation()))
      S->DefineUsedVTables();
    return true;
  }

  void HandleTranslationUnit(ASTContext &Context) override {
    if (hasErrors(Context))
      return;
    Names = findLookups(Context, S->getPreprocessor().getHeaderSearchInfo());
    // These feed only warnings, and every file would load them all.
    auto &Unused = S->UnusedFileScopedDecls;
    Unused.erase(Unused.begin(nullptr, /*LocalOnly=*/true), Unused.end());
    Context.getDiagnostics().Reset();
  }

  Lookups &Names;
  Sema *S = nullptr;
};

class PrecompileAction : public ASTFrontendAction {
public:
  Lookups Names;
  std::shared_ptr<PCHBuffer> Buffer = std::make_shared<PCHBuffer>();

private:
  TranslationUnitKind getTranslationUnitKind() override { return TU_Prefix; }

  bool BeginInvocation(CompilerInstance &Compiler) override {
    Compiler.getLangOpts().CompilingPCH = true;
    Compiler.getLangOpts().PCHInstantiateTemplates = true;
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    return withPruner(Compiler, std::make_unique<Finisher>(Names),
                      std::make_unique<PCHGenerator>(
                          Compiler.getPreprocessor(), Compiler.getModuleCache(),
                          /*OutputFile=*/"", /*isysroot=*/"", Buffer,
#if CLANG_VERSION_MAJOR >= 22
                          Compiler.getCodeGenOpts(),
#endif
                          ArrayRef<std::shared_ptr<ModuleFileExtension>>(),
                          /*AllowASTWithErrors=*/false,
                          /*IncludeTimestamps=*/false));
  }
};

bool mayImport(const CompilerInstance &Compiler) {
  const HeaderSearchOptions &Search = Compiler.getHeaderSearchOpts();
  const FrontendOptions &Given = Compiler.getFrontendOpts();
  return Search.ImplicitModuleMaps || !Search.PrebuiltModuleFiles.empty() ||
         !Search.PrebuiltModulePaths.empty() || !Given.ModuleFiles.empty() ||
         !Given.ModuleMapFiles.empty();
}

/// Clang looks for more declarations of all that it loads, in case another
/// module has some. That loads each namesake, and each instance of a template.
class SoleSource : public MultiplexExternalSemaSource {
public:
  explicit SoleSource(ExternalSemaSource *Reader)
      : MultiplexExternalSemaSource(Reader, new ExternalSemaSource) {}

  void CompleteRedeclChain(const Decl *) override {}
};

/// Ends the parse at the first header that has not given its own text.
class FitChecker : public ASTConsumer {
public:
  FitChecker(const TraceIndex &Plain, const TraceIndex &Shared,
             const Trace &Rest, Doubt &Why)
      : Plain(Plain), Shared(Shared), Rest(Rest), Why(Why) {}

private:
  bool HandleTopLevelDecl(DeclGroupRef) override {
    while (Entered < Rest.Files.size())
      Open.push_back(Entered++);
    llvm::erase_if(Open, [&](size_t Place) {
      const TracedFile &File = Rest.Files[Place];
      if (File.How == TracedFile::Guarded && !Why) {
        Why.Reason = confirmFit(Plain, Shared, File);
        Why.IsOfMacros = bool(Why);
      }
      return File.How == TracedFile::Guarded;
    });
    return !Why;
  }

  const TraceIndex &Plain, &Shared;
  const Trace &Rest;
  Doubt &Why;
  size_t Entered = 0;
  std::vector<size_t> Open; ///< Those that may give more text.
};

class SharedAction : public ASTFrontendAction {
public:
  SharedAction(const TraceIndex &Plain, const TraceIndex &Shared,
               const SharedHeader &Header)
      : Plain(Plain), Shared(Shared), Header(Header) {}

  Doubt Why;
  std::optional<facts::Unit> Facts;

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Rest.Macros = Header.Read.Macros;
    record(Compiler.getPreprocessor(), Rest);
    auto Owned = std::make_unique<Watcher>(Compiler.getSourceManager(),
                                           unknownNames(Header.Names, Plain));
    Seen = Owned.get();
    return withPruner(Compiler,
                      std::make_unique<FitChecker>(Plain, Shared, Rest, Why),
                      std::move(Owned));
  }

  void ExecuteAction() override {
    CompilerInstance &Compiler = getCompilerInstance();
    if (!mayImport(Compiler))
      Compiler.getASTContext().setExternalSource(
          new SoleSource(Compiler.getASTReader().get()));
    ASTFrontendAction::ExecuteAction();
  }

  void EndSourceFileAction() override {
    ASTContext &Context = getCompilerInstance().getASTContext();
    if (Why || hasErrors(Context))
      return;
    const TraceIndex After(Rest);
    Why.Reason = confirmFit(Plain, Shared, After);
    if (Why)
      return;

    FileNamer FileOf(Context.getSourceManager());
    const auto Included = [&](SourceLocation Loc) {
      const Hash File = FileOf(Loc);
      return !File || Plain.find(File) || After.find(File);
    };
    const auto Refuse = [&](const NamedDecl *Intruder) {
      Why.Reason = "it would use '" + Intruder->getQualifiedNameAsString() +
                   "' from a header that it does not include";
    };
    // The shared header's own instantiations may have chosen it.
    const auto Listed = [&](const FunctionDecl *Function) {
      if (isSpecialisation(Function) && isForeign(Function, Included))
        Refuse(Function);
    };
    if (const NamedDecl *Found = Seen->intruder(Included))
      Refuse(Found);
    else
      Why.Reason = doubtAbout(findLookups(Context, getCompilerInstance()
                                                       .getPreprocessor()
                                                       .getHeaderSearchInfo()),
                              Header.Names, Plain, Shared)
                       .Reason;
    if (!Why)
      Facts = extract(Context,
                      {Included, std::exchange(Seen->Emitted, {}), Listed});
  }

  const TraceIndex &Plain, &Shared;
  const SharedHeader &Header;
  Trace Rest;
  Watcher *Seen = nullptr;
};

class AloneAction : public ASTFrontendAction {
public:
  explicit AloneAction(bool Prune) : Prune(Prune) {}

  std::optional<facts::Unit> Facts;

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    return Prune ? withPruner(Compiler) : std::make_unique<ASTConsumer>();
  }

  void EndSourceFileAction() override {
    ASTContext &Context = getCompilerInstance().getASTContext();
    if (!hasErrors(Context))
      Facts = extract(Context);
  }

  bool Prune;
};

} // namespace

bool SharedHeader::breaks(const TraceIndex &Plain) const {
  return llvm::any_of(Broken, [&](std::pair<Hash, Hash> Each) {
    const TracedFile *File = Plain.find(Each.first);
    return File && llvm::is_contained(File->Texts, Each.second);
  });
}

/// If a file has the first error of \p Failed on its own too, then the header
/// that it is in is broken, and does not merely clash with another.
static void noteIfBroken(const Frontend &Failed, const Plan &Choice,
                         Snapshot &Files, SharedHeader &Header) {
  const Hash Suspect = Failed.FirstError.first;
  const Sharer *Witness = nullptr;
  for (const Sharer *Each : Choice.sharers())
    if (Each->Read.find(Suspect) &&
        (!Witness || Each->Read.Files.size() < Witness->Read.Files.size()))
      Witness = Each;
  if (!Witness || Witness->Read.find(Suspect)->Texts.size() != 1)
    return;
  Frontend Clang(*Witness->Command, Files);
  if (parseAlone(Clang, /*Prune=*/true) ||
      Clang.FirstError != Failed.FirstError ||
      Clang.Culprits.front() != Suspect)
    return;
  Header.Broken.emplace_back(Suspect, Witness->Read.find(Suspect)->Texts[0]);
  addDependencies(Header.Dependencies, Failed.dependencies());
}

std::string buildSharedHeader(Plan Choice, Trace Read, Breadth Kind,
                              Snapshot &Files) {
  constexpr unsigned MaxBuilds = 3;
  SharedHeader Header;
  Header.Kind = Kind;
  for (unsigned Builds = 1;; ++Builds) {
    Header.Text = Choice.text() + LastDeclaration.str();
    Frontend Clang(Choice.command(), Files);
    Clang.replaceInput(Header.Text);
    PrecompileAction Action;
    if (Clang.run(Action) && Action.Buffer->IsComplete) {
      addDependencies(Header.Dependencies, Clang.dependencies());
      Header.Read = std::move(Read);
      Header.Names = std::move(Action.Names);
      Header.Precompiled = {Action.Buffer->Data.data(),
                            Action.Buffer->Data.size()};
      return store::encode(Header);
    }
    noteIfBroken(Clang, Choice, Files, Header);
    // Headers that no file includes together may clash.
    const size_t Left =
        llvm::count_if(Choice.sharers(), [&](const Sharer *Each) {
          return !Header.breaks(Each->Read);
        });
    std::optional<Trace> Smaller;
    if (Builds < MaxBuilds &&
        Left >= std::min(MinSharers, Choice.sharers().size()) &&
        Choice.exclude(Clang.Culprits))
      Smaller = Choice.refine(Files);
    if (!Smaller)
      return Header.Broken.empty() ? "" : store::encode(Header);
    Read = std::move(*Smaller);
  }
}

Doubt foresee(const TraceIndex &Plain, const SharedHeader &Header) {
  const TraceIndex Shared(Header.Read);
  const std::vector<Misfit> Found = findMisfits(Plain, Shared);
  // Another header may give the text that this file needs, so none is to blame.
  return Found.empty() ? doubtAbout(Header.Names, Header.Names, Plain, Shared)
                       : Doubt{Found.front().describe()};
}

std::optional<facts::Unit> parseShared(Frontend &Clang, const TraceIndex &Plain,
                                       const SharedHeader &Header, Doubt &Why) {
  const TraceIndex Shared(Header.Read);
  Clang.preload(Header.Text, Header.Precompiled,
                leakedMacros(Plain, Shared, Clang));
  SharedAction Action(Plain, Shared, Header);
  if (Clang.run(Action) && Action.Facts && !Action.Why)
    return std::move(Action.Facts);
  Why = std::move(Action.Why);
  if (!Why)
    Why.Reason =
        ("it did not parse with the shared header: " +
         StringRef(Clang.Errors).split("error: ").second.split('\n').first)
            .str();
  return std::nullopt;
}

std::optional<facts::Unit> parseAlone(Frontend &Clang, bool Prune) {
  AloneAction Action(Prune);
  Clang.run(Action);
  return std::move(Action.Facts);
}

} // namespace pooltidy::parse
