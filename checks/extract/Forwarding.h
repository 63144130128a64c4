//===- Forwarding.h - What make_shared and emplace construct ----*- C++ -*-===//
//
// Sealed code is never lowered, but only its instantiations say which
// constructor a forwarded argument list selects, and with which conversions.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_EXTRACT_FORWARDING_H
#define POOLTIDY_EXTRACT_FORWARDING_H

#include "clang/AST/Decl.h"
#include <optional>

namespace pooltidy::extraction {

/// The place, deep in a library, where an element is built from a pack.
struct Construction {
  const clang::FunctionDecl *Within;
  llvm::ArrayRef<clang::ParmVarDecl *> Pack; ///< The last of its parameters.
  clang::QualType Made;
  const clang::Expr *Initialiser;
};

/// Follows the trailing parameter pack of \p Function to its element.
std::optional<Construction>
findConstruction(const clang::FunctionDecl *Function);

} // namespace pooltidy::extraction

#endif // POOLTIDY_EXTRACT_FORWARDING_H
