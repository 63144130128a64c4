//===- Overlay.h - Files as they are somewhere else -------------*- C++ -*-===//

#ifndef POOLTIDY_SETTINGS_OVERLAY_H
#define POOLTIDY_SETTINGS_OVERLAY_H

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/ErrorOr.h"
#include <optional>
#include <string>

namespace pooltidy {

/// What an editor or another revision has in place of the files on disk, by
/// real path. A file without a text does not exist there.
using Overlay = llvm::StringMap<std::optional<std::string>>;

llvm::ErrorOr<std::string> readText(llvm::StringRef Path,
                                    const Overlay &Instead = {});

/// As readText(), where a file that cannot be read is as good as an empty one.
std::string textOrEmpty(llvm::StringRef Path, const Overlay &Instead = {});

} // namespace pooltidy

#endif // POOLTIDY_SETTINGS_OVERLAY_H
