//===- Workers.h - Jobs that may crash or run away --------------*- C++ -*-===//
//
// Jobs run in forked processes, which start with all that this one knows and
// hand back bytes. A worker that dies costs one job and is replaced.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_DRIVER_PARSE_WORKERS_H
#define POOLTIDY_DRIVER_PARSE_WORKERS_H

#include "Parse.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace pooltidy::parse {

/// Calls \p Work for each of \p Jobs in a worker, and \p Done in this process
/// with the result or with how the worker ended, such as "crashed". After a
/// cancellation neither is called again.
void runInWorkers(
    llvm::ArrayRef<size_t> Jobs, const ParseOptions &Options,
    llvm::function_ref<std::string(size_t)> Work,
    llvm::function_ref<void(size_t, llvm::Expected<std::string>)> Done);

} // namespace pooltidy::parse

#endif // POOLTIDY_DRIVER_PARSE_WORKERS_H
