//===- Extract.h - From Clang's AST to facts --------------------*- C++ -*-===//
//
// The only stage that knows Clang.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_EXTRACT_EXTRACT_H
#define POOLTIDY_EXTRACT_EXTRACT_H

#include "facts/Facts.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace clang {
class ASTContext;
class Decl;
class FunctionDecl;
class SourceLocation;
} // namespace clang

namespace pooltidy {

/// What to take from a precompiled header that serves other files too.
struct Precompiled {
  /// Whether this unit includes the file that a position is in.
  llvm::function_ref<bool(clang::SourceLocation)> IsIncluded;
  /// At least those of its declarations that a compiler must emit.
  llvm::ArrayRef<const clang::Decl *> Emitted;
  /// Is told of each function that the facts list.
  llvm::function_ref<void(const clang::FunctionDecl *)> Listed;
};

/// Lowers what the main file defines, and all that this refers to in any
/// header, short of the sealed libraries.
facts::Unit extract(clang::ASTContext &Context, const Precompiled &Shared = {});

} // namespace pooltidy

#endif // POOLTIDY_EXTRACT_EXTRACT_H
