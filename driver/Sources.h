//===- Sources.h - The text that findings point into ------------*- C++ -*-===//

#ifndef POOLTIDY_DRIVER_SOURCES_H
#define POOLTIDY_DRIVER_SOURCES_H

#include "Report.h"
#include "settings/Overlay.h"
#include <memory>

namespace pooltidy {

/// Reads each file once, when it is first asked about.
class Sources {
public:
  explicit Sources(Overlay Instead = {});
  ~Sources();

  /// Without its line ending; empty if there is no such line.
  llvm::StringRef line(const Position &Where);

  /// The name or number that starts there; empty if none does.
  llvm::StringRef word(const Position &Where);

  /// From 1, in UTF-16 code units, as SARIF and editors count.
  unsigned utf16Column(const Position &Where);

private:
  class File;
  File &open(llvm::StringRef Path);

  Overlay Instead;
  llvm::StringMap<std::unique_ptr<File>> Files;
};

/// The length of \p Text in UTF-16 code units.
unsigned utf16Length(llvm::StringRef Text);

/// \p Text with each byte that is not UTF-8 replaced.
std::string validUtf8(llvm::StringRef Text);

} // namespace pooltidy

#endif // POOLTIDY_DRIVER_SOURCES_H
