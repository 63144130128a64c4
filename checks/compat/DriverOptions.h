//===- DriverOptions.h - Clang's table of options ---------------*- C++ -*-===//
//
// It moved to a library of its own in LLVM 22.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_COMPAT_DRIVEROPTIONS_H
#define POOLTIDY_COMPAT_DRIVEROPTIONS_H

#include "llvm/Config/llvm-config.h"

#if LLVM_VERSION_MAJOR >= 22
#include "clang/Options/Options.h"
#else
#include "clang/Driver/Options.h"

namespace clang {
namespace options = driver::options;
using driver::getDriverOptTable;
} // namespace clang
#endif

#endif // POOLTIDY_COMPAT_DRIVEROPTIONS_H
