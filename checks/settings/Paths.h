//===- Paths.h - File names as they are compared and shown ------*- C++ -*-===//

#ifndef POOLTIDY_SETTINGS_PATHS_H
#define POOLTIDY_SETTINGS_PATHS_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace pooltidy {

/// \p Path without dots, from \p Base or else the working directory.
std::string absolutePath(llvm::StringRef Path, llvm::StringRef Base = {});

/// One spelling for each file, with links resolved. For comparing.
std::string realPath(llvm::StringRef Path);

/// Whether the real path \p Path is \p Directory or lies below it.
bool isWithin(llvm::StringRef Path, llvm::StringRef Directory);

/// How many folders two paths start with alike.
size_t sharedFolders(llvm::StringRef Left, llvm::StringRef Right);

/// The way from \p Directory to \p Path, with ".." where needed.
std::string relativePath(llvm::StringRef Path, llvm::StringRef Directory);

/// Relative if it lies below the working directory, otherwise as it is.
std::string displayPath(llvm::StringRef Path);

} // namespace pooltidy

#endif // POOLTIDY_SETTINGS_PATHS_H
