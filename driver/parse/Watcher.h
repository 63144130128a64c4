//===- Watcher.h - What a file takes from a shared header -------*- C++ -*-===//
//
// Lookups.h checks the code as it is written. This watches what templates
// choose when they are instantiated.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_DRIVER_PARSE_WATCHER_H
#define POOLTIDY_DRIVER_PARSE_WATCHER_H

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTMutationListener.h"
#include "clang/AST/DeclGroup.h"
#include "clang/Serialization/ASTDeserializationListener.h"
#include "llvm/ADT/DenseSet.h"

namespace pooltidy::parse {

class Watcher : public clang::ASTConsumer,
                public clang::ASTDeserializationListener,
                public clang::ASTMutationListener {
public:
  /// The header's declarations that a compiler must emit.
  std::vector<const clang::Decl *> Emitted;

  /// Something from a header that the file lacks, which a template has chosen.
  const clang::NamedDecl *
  intruder(llvm::function_ref<bool(clang::SourceLocation)> Included);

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
