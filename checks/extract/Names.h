//===- Names.h - What declarations are called, and where --------*- C++ -*-===//
//
// Spells names, keys and file paths the way the facts want them, and knows
// which declarations of a library are sealed.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_EXTRACT_NAMES_H
#define POOLTIDY_EXTRACT_NAMES_H

#include "facts/UnitBuilder.h"
#include "models/Catalogue.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Mangle.h"

namespace pooltidy::extraction {

class Names {
public:
  Names(clang::ASTContext &Context, facts::UnitBuilder &Unit);

  facts::Location location(clang::SourceLocation Loc);
  /// Records the macros that make a call at \p Loc, for their NOLINT comments.
  void addMacroCalls(clang::SourceLocation Loc);
  /// Whether this is in the main file, or in a source file that it includes.
  bool isInSource(clang::SourceLocation Loc);
  bool isInSystemHeader(const clang::Decl *D) const;

  /// Spelled as facts::Type::Name is.
  llvm::StringRef qualified(const clang::NamedDecl *D) { return path(D).Name; }
  /// Whether \p D is a builtin, or in a scope that the built-in models list.
  bool isLibrarys(const clang::NamedDecl *D);
  /// Whether it is, and its code is never read.
  bool isSealed(const clang::NamedDecl *D);
  /// The same for a function whose body comes next. False if what follows could
  /// change the answer.
  bool willBeSealed(const clang::FunctionDecl *Function);

  /// The key of a function or a variable.
  std::string key(const clang::ValueDecl *D);
  std::string key(clang::QualType T);

private:
  struct Path {
    llvm::StringRef Name;
    /// What the innermost listed scope says.
    models::Reading How = models::Reading::AsEnclosing;
    bool IsReadInPart = false;
  };
  struct File {
    facts::Index Name = 0;
    bool IsSource = false;
  };

  Path path(const clang::NamedDecl *D);
  File file(clang::FileID ID);

  // Sealing.cpp.
  bool carries(clang::QualType T);
  bool carries(llvm::ArrayRef<clang::TemplateArgument> Arguments);
  bool holdsCarrier(const clang::CXXRecordDecl *Class);
  /// Whether a list or a model keeps \p D from being read, whatever it carries.
  bool isWithheld(const clang::NamedDecl *D);
  bool isWorthReading(const clang::NamedDecl *D);

  clang::SourceManager &Sources;
  facts::UnitBuilder &Unit;
  std::unique_ptr<clang::MangleContext> Mangler;
  /// Ends the key of whatever only this unit can name.
  std::string UnitSuffix;
  llvm::BumpPtrAllocator Text;
  llvm::DenseMap<const clang::NamedDecl *, Path> Paths;
  llvm::DenseMap<const clang::NamedDecl *, bool> Carrying, Withheld;
  llvm::DenseMap<clang::FileID, File> Files;
  llvm::DenseMap<clang::FileID, bool> HasNoLint;
};

} // namespace pooltidy::extraction

#endif // POOLTIDY_EXTRACT_NAMES_H
