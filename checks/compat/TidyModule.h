//===- TidyModule.h - clang-tidy's modules and their registry ---*- C++ -*-===//
//
// The registry had a header of its own before LLVM 22.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_COMPAT_TIDYMODULE_H
#define POOLTIDY_COMPAT_TIDYMODULE_H

#include "clang-tidy/ClangTidyModule.h"
#include "llvm/Config/llvm-config.h"

#if LLVM_VERSION_MAJOR < 22
#include "clang-tidy/ClangTidyModuleRegistry.h"
#endif

#endif // POOLTIDY_COMPAT_TIDYMODULE_H
