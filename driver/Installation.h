//===- Installation.h - The files that come with the command ----*- C++ -*-===//
//
// The build tree and an installed tree have one layout, so each is found from
// the program's own path and the tree can be moved.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_DRIVER_INSTALLATION_H
#define POOLTIDY_DRIVER_INSTALLATION_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace pooltidy {

std::string executablePath();
std::string pluginPath();

/// Holds the plugin, and every header that the command supplies.
std::string libraryDirectory();

/// Holds <pooltidy/annotations.h>.
std::string includeDirectory();

/// Holds Clang's own headers, such as <stddef.h>: a self-contained package's
/// copy, or else those of the Clang that the command is linked to.
std::string clangResourceDirectory();

/// The manual's page for \p Check.
std::string pagePath(llvm::StringRef Check);

} // namespace pooltidy

#endif // POOLTIDY_DRIVER_INSTALLATION_H
