//===- Templates.h - What an instance of a template rests on ----*- C++ -*-===//

#ifndef POOLTIDY_DRIVER_PARSE_TEMPLATES_H
#define POOLTIDY_DRIVER_PARSE_TEMPLATES_H

#include "clang/AST/TemplateBase.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace pooltidy::parse {

/// It is given the definition of a class or an enum, if there is one.
using DeclTest = llvm::function_ref<bool(const clang::Decl *)>;

bool involves(llvm::ArrayRef<clang::TemplateArgument> Arguments, DeclTest Test);

/// Whether the signature of a function, or the template and arguments of a
/// specialisation, involve a class or enum for which \p Test holds.
bool involves(const clang::Decl *D, DeclTest Test);

/// The template arguments of \p D, or else of the class that it is a member of.
llvm::ArrayRef<clang::TemplateArgument> argumentsOf(const clang::Decl *D);

using Namespaces = llvm::SmallPtrSet<const clang::DeclContext *, 8>;

/// Adds scopes that are, or are in, each namespace which an argument of type
/// \p T leads to. Null stands for any.
void addNamespacesOf(clang::QualType T, Namespaces &Found);

/// Knows which of the project's templates could tell a complete class from
/// another without an error.
class Probes {
public:
  /// Whether \p D is an instance of one.
  bool contains(const clang::Decl *D);

private:
  llvm::DenseMap<const clang::Decl *, bool> Known;
};

} // namespace pooltidy::parse

#endif // POOLTIDY_DRIVER_PARSE_TEMPLATES_H
