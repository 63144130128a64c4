//===- Settings.h - The settings of a project -------------------*- C++ -*-===//
//
// Each .pooltidy.yaml speaks for the code in its folder and below, and an inner
// one adds to an outer one. Every interface reads them through this class.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_SETTINGS_SETTINGS_H
#define POOLTIDY_SETTINGS_SETTINGS_H

#include "settings/SettingsFile.h"
#include <set>

namespace pooltidy {

class Settings {
public:
  static constexpr llvm::StringLiteral FileName = ".pooltidy.yaml";

  explicit Settings(Overlay Instead = {}) : Instead(std::move(Instead)) {}

  /// What the command line says. It wins over every file.
  SettingsFile Given;

  /// Reads this file, and from now on seeks no other.
  llvm::Error readOnly(llvm::StringRef Path);
  /// Reads the files above a compile database, which speak for all of it.
  llvm::Error findForAll(llvm::StringRef Database);
  /// Reads the files above each of \p Sources, but none that is excluded.
  llvm::Error find(llvm::ArrayRef<std::string> Sources);

  /// Those that speak for any of \p Sources: the outermost first, Given last.
  llvm::SmallVector<const SettingsFile *>
  above(llvm::ArrayRef<std::string> Sources) const;

  /// For the program that is made of \p Sources and starts in \p Main. The
  /// files above Main win over those of its libraries, which must agree.
  llvm::Expected<AnalysisOptions>
  analysis(const std::string &Main, llvm::ArrayRef<std::string> Sources) const;

  bool isEnabled(llvm::StringRef Check,
                 llvm::ArrayRef<std::string> Sources) const;
  bool isExcluded(llvm::StringRef File) const;
  bool allowsNoPool(llvm::ArrayRef<std::string> Sources) const;

  /// Every file that was read, and then Given.
  llvm::SmallVector<const SettingsFile *> all() const;
  /// The files that were found in excluded folders, and so not read.
  const std::set<std::string> &ignored() const { return Ignored; }
  /// Each path at which a file was sought, whether or not there was one.
  std::vector<std::string> sought() const;

private:
  llvm::Expected<bool> exists(llvm::StringRef Folder);
  llvm::Error findAbove(llvm::ArrayRef<std::string> Sources, bool AreForAll);

  Overlay Instead;
  bool IsFixed = false;
  /// By real folder, so each comes after those that are above it.
  std::map<std::string, SettingsFile> Files;
  /// Whether each folder that was looked at has a file.
  llvm::StringMap<bool> Folders;
  std::set<std::string> Ignored;
};

/// Advice: off by default, and never a reason to fail.
inline bool isHint(const Finding &Found) {
  return llvm::any_of(allChecks(), [&](const CheckInfo &Check) {
    return Check.Name == Found.Check && Check.isHint();
  });
}

} // namespace pooltidy

#endif // POOLTIDY_SETTINGS_SETTINGS_H
