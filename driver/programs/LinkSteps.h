//===- LinkSteps.h - What the build says that it links ----------*- C++ -*-===//
//
// A build that writes a compile database also writes its link steps: in
// build.ninja or, from CMake's makefiles, in each target's link.txt. Unlike
// CMake's file API they need no query before the build is configured, and
// unlike Meson's introspection they name the libraries in every version.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_DRIVER_PROGRAMS_LINKSTEPS_H
#define POOLTIDY_DRIVER_PROGRAMS_LINKSTEPS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace pooltidy {

struct LinkStep {
  std::string Name;   ///< The build's name for the target.
  std::string Output; ///< A real path, as are the Objects.
  std::vector<std::string> Objects;
  /// The steps that make its libraries, and theirs, in the order of linking.
  std::vector<unsigned> Libraries;
  bool IsExecutable = false;
};

/// The steps in \p BuildDirectory that link \p Objects; none if the build does
/// not say. Adds the files that were sought to \p Read.
std::vector<LinkStep> readLinkSteps(llvm::StringRef BuildDirectory,
                                    llvm::ArrayRef<std::string> Objects,
                                    std::vector<std::string> &Read);

/// The folder that CMake, Meson or Bazel keeps for the target of \p Object;
/// empty if it lies in none.
llvm::StringRef targetFolder(llvm::StringRef Object);

/// The name of the target that has \p Folder.
llvm::StringRef targetName(llvm::StringRef Folder);

} // namespace pooltidy

#endif // POOLTIDY_DRIVER_PROGRAMS_LINKSTEPS_H
