//===- Pruning.h - Sparing Clang the bodies that are never read -*- C++ -*-===//
//
// Much of a parse goes into instantiating library code that extraction skips.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_EXTRACT_PRUNING_H
#define POOLTIDY_EXTRACT_PRUNING_H

#include "clang/AST/ASTConsumer.h"
#include <memory>

namespace pooltidy {

/// A consumer that stops the instantiation of each sealed function, unless it
/// forwards to a constructor or could instantiate anything that facts list. If
/// Clang may skip bodies, it skips the system's that are sealed and no
/// template.
std::unique_ptr<clang::ASTConsumer> createPruner();

} // namespace pooltidy

#endif // POOLTIDY_EXTRACT_PRUNING_H
