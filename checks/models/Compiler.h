//===- Compiler.h - From a model's text to facts ----------------*- C++ -*-===//
//
// A model becomes a function in the same form as extracted code, so the solver
// treats a library's queue, latch or pool exactly as it does a home-made one.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_MODELS_COMPILER_H
#define POOLTIDY_MODELS_COMPILER_H

#include "models/Primitives.h"
#include "llvm/Support/Error.h"

namespace pooltidy::models {

/// A unit with one function, which does what \p Body says.
llvm::Expected<facts::Unit> compile(llvm::StringRef Body);

} // namespace pooltidy::models

#endif // POOLTIDY_MODELS_COMPILER_H
