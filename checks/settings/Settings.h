//===- Settings.h - What .pooltidy.yaml says --------------------*- C++ -*-===//
//
// The settings that every interface reads. docs/settings.md describes them.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_SETTINGS_SETTINGS_H
#define POOLTIDY_SETTINGS_SETTINGS_H

#include "Analysis.h"

namespace pooltidy {

class Settings {
public:
  static constexpr llvm::StringLiteral FileName = ".pooltidy.yaml";

  static llvm::Expected<Settings> read(llvm::StringRef Path);

  /// Reads the file that is found upward from \p Sources, if there is one. Of
  /// nested files the outermost speaks for the program.
  static llvm::Expected<Settings> find(llvm::ArrayRef<std::string> Sources);

  /// Appends globs in clang-tidy's syntax. Each must match a check.
  llvm::Error addChecks(llvm::StringRef Globs);

  /// Takes "Config::threads=8".
  llvm::Error setSize(llvm::StringRef Assignment);

  bool isEnabled(llvm::StringRef Check) const;
  bool isExcluded(llvm::StringRef File) const;

  /// Whether the finding's check is on and its warning is not excluded.
  bool wants(const Finding &Found) const {
    return isEnabled(Found.Check) && !isExcluded(Found.Warning.Where.File);
  }

  /// The file that was read, or nothing.
  llvm::StringRef path() const { return Path; }
  const AnalysisOptions &analysis() const { return Analysis; }

private:
  std::string Path;
  std::string Checks = "pool-*";
  /// Globs, relative to the folder of Path.
  std::vector<std::string> Excluded;
  AnalysisOptions Analysis;
};

/// Advice: off by default, and never a reason to fail.
inline bool isHint(const Finding &Found) {
  return llvm::any_of(allChecks(), [&](const CheckInfo &Check) {
    return Check.Name == Found.Check && Check.isHint();
  });
}

} // namespace pooltidy

#endif // POOLTIDY_SETTINGS_SETTINGS_H
