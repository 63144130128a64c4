//===- File.h - Writing a file that the user named --------------*- C++ -*-===//

#ifndef POOLTIDY_DRIVER_OUTPUT_FILE_H
#define POOLTIDY_DRIVER_OUTPUT_FILE_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace pooltidy {

/// Replaces the file in one step, or leaves it as it was.
llvm::Error writeFile(llvm::StringRef Path,
                      llvm::function_ref<void(llvm::raw_ostream &)> Print);

} // namespace pooltidy

#endif // POOLTIDY_DRIVER_OUTPUT_FILE_H
