//===- Watcher.h - What a file takes from a shared header -------*- C++ -*-===//
//
// Lookups.h checks the code as it is written. This watches what templates
// choose when they are instantiated.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_DRIVER_PARSE_WATCHER_H
#define POOLTIDY_DRIVER_PARSE_WATCHER_H

#include "parse/Lookups.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTMutationListener.h"
#include "clang/AST/DeclGroup.h"
#include "clang/Serialization/ASTDeserializationListener.h"
#include "llvm/ADT/DenseSet.h"

namespace pooltidy::parse {

/// Whether a file includes the one that a position is in.
using PlaceTest = llvm::function_ref<bool(clang::SourceLocation)>;

/// Whether only headers that the file lacks declare \p D.
bool isForeign(const clang::Decl *D, PlaceTest Included);
/// Whether it is an explicit specialisation of the project's.
bool isSpecialisation(const clang::FunctionDecl *Function);

class Watcher : public clang::ASTConsumer,
                public clang::ASTDeserializationListener,
                public clang::ASTMutationListener {
public:
  /// The types and variables declared at the places in \p Unknown are hidden,
  /// so that the file may use their names for something else.
  Watcher(const clang::SourceManager &Sources, llvm::DenseSet<Hash> Unknown)
      : FileOf(Sources), Unknown(std::move(Unknown)) {}

  /// The header's declarations that a compiler must emit.
  std::vector<const clang::Decl *> Emitted;

  /// Something from a header that the file lacks, which a template has chosen.
  const clang::NamedDecl *intruder(PlaceTest Included);

private:
  ASTDeserializationListener *GetASTDeserializationListener() override {
    return this;
  }
  ASTMutationListener *GetASTMutationListener() override { return this; }
  void Initialize(clang::ASTContext &Given) override { Context = &Given; }

  bool HandleTopLevelDecl(clang::DeclGroupRef) override;
  void CompleteTentativeDefinition(clang::VarDecl *Variable) override;
  void HandleInterestingDecl(clang::DeclGroupRef Group) override;
  void DeclRead(clang::GlobalDeclID, const clang::Decl *D) override;
  void
  AddedCXXTemplateSpecialization(const clang::FunctionTemplateDecl *,
                                 const clang::FunctionDecl *Function) override;
  void AddedCXXTemplateSpecialization(
      const clang::ClassTemplateDecl *,
      const clang::ClassTemplateSpecializationDecl *Class) override;
  void AddedCXXTemplateSpecialization(
      const clang::VarTemplateDecl *,
      const clang::VarTemplateSpecializationDecl *Value) override;

  /// Whether more than the name of a specialisation was of any account.
  bool wasUsed(const clang::NamedDecl *Special) const;

  FileNamer FileOf;
  llvm::DenseSet<Hash> Unknown;
  const clang::ASTContext *Context = nullptr;
  std::vector<const clang::FunctionDecl *> Functions;
  std::vector<const clang::NamedDecl *> Specialisations;
  /// Of every kind of template, whether read or made.
  std::vector<const clang::NamedDecl *> Instances;
  /// The scopes of which a variable or a type's alias was read.
  llvm::DenseSet<const clang::DeclContext *> Consulted;
};

} // namespace pooltidy::parse

#endif // POOLTIDY_DRIVER_PARSE_WATCHER_H
