//===- Reports.h - The formats that the command line asks for ---*- C++ -*-===//

#ifndef POOLTIDY_DRIVER_OUTPUT_REPORTS_H
#define POOLTIDY_DRIVER_OUTPUT_REPORTS_H

#include "Sources.h"
#include "output/Results.h"
#include "llvm/Support/Error.h"

namespace pooltidy {

/// Standard output in the format of --format, and a file for each --output.
class Reports {
public:
  enum class Format { Text, Json, Sarif, GitHub, GitLab, Html };

  /// Fails now, and not after a long parse, if a file cannot be written.
  static llvm::Expected<Reports> requested();

  bool hasFiles() const { return !Files.empty(); }

  /// Whether a code host will show some of them beside the lines of a change.
  bool annotatesChanges() const;

  /// A file that fails does not keep the others from being written.
  llvm::Error write(const Results &Told, Sources &Code) const;

private:
  std::vector<std::pair<Format, std::string>> Files;
};

} // namespace pooltidy

#endif // POOLTIDY_DRIVER_OUTPUT_REPORTS_H
