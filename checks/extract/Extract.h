//===- Extract.h - From Clang's AST to facts --------------------*- C++ -*-===//
//
// The only stage that knows Clang.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_EXTRACT_EXTRACT_H
#define POOLTIDY_EXTRACT_EXTRACT_H

#include "facts/Facts.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace pooltidy {

/// Lowers what the main file defines, and all that this refers to in any
/// header, short of the sealed libraries.
facts::Unit extract(clang::ASTContext &Context);

} // namespace pooltidy

#endif // POOLTIDY_EXTRACT_EXTRACT_H
