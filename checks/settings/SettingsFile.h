//===- SettingsFile.h - What one .pooltidy.yaml says ------------*- C++ -*-===//
//
// docs/settings.md describes the keys.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_SETTINGS_SETTINGSFILE_H
#define POOLTIDY_SETTINGS_SETTINGSFILE_H

#include "Analysis.h"
#include "settings/Overlay.h"

namespace pooltidy {

struct SettingsFile {
  /// Absolute; empty for what the command line says.
  std::string Path, Folder, RealFolder;
  /// It speaks for every source, and not only for those in its folder.
  bool IsForAll = false;
  /// It is the first that is found upward from some source.
  bool IsNearest = false;

  std::string Checks; ///< Globs, each after a comma.
  /// Globs, relative to Folder.
  std::vector<std::string> Excluded;
  std::map<std::string, int> Sizes;
  std::vector<models::Model> Models;
  std::optional<bool> AllowsNoPool;
  /// Flags to add to compile commands, and globs for those to take away.
  std::vector<std::string> ExtraArguments, RemovedArguments;

  static llvm::Expected<SettingsFile> read(llvm::StringRef Path,
                                           const Overlay &Instead);

  /// Appends globs in clang-tidy's syntax. Each must match a check.
  llvm::Error addChecks(llvm::StringRef Globs);
  /// Takes "Config::threads=8".
  llvm::Error setSize(llvm::StringRef Assignment);
  llvm::Error removeArgument(llvm::StringRef Glob);

  bool isAbove(llvm::StringRef File, llvm::StringRef RealFile) const;
  bool excludes(llvm::StringRef File) const;
};

} // namespace pooltidy

#endif // POOLTIDY_SETTINGS_SETTINGSFILE_H
