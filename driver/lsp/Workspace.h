//===- Workspace.h - A program that is being edited -------------*- C++ -*-===//
//
// Keeps each file's facts between edits, and parses again only what read
// something that has changed, whether in the editor or on disk.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_DRIVER_LSP_WORKSPACE_H
#define POOLTIDY_DRIVER_LSP_WORKSPACE_H

#include "Project.h"
#include "llvm/Support/Chrono.h"

namespace pooltidy {

class Workspace {
public:
  explicit Workspace(ProjectRequest Request) : Request(std::move(Request)) {}

  /// Opens the project, or reads its database and settings again. Unless the
  /// request names the database, it is sought from each of \p Starts.
  llvm::Error load(llvm::ArrayRef<std::string> Starts);

  const ParseOptions &requestedParsing() const { return Request.Parsing; }

  /// Brings the facts up to date, or as far as it gets before it is cancelled.
  /// \p RetryMissing also parses the files that lacked a header last time.
  void parse(ParseOptions Options, bool RetryMissing);

  /// A file that has stopped parsing counts as it was when it last parsed.
  llvm::Expected<std::vector<Finding>> findings();

  enum class Coverage {
    Current,
    /// Only an earlier text was analysed, so its lines may have moved.
    Outdated,
    DoesNotParse,
    NotInProgram,
  };
  Coverage coverage(llvm::StringRef RealPath) const;
  bool isExcluded(llvm::StringRef Path) const {
    return Program->Config.isExcluded(Path);
  }

  /// The files that have never parsed, less the excluded ones.
  std::vector<std::string> failures() const;

private:
  /// A file on disk, as it was last seen.
  struct DiskFile {
    std::string RealPath;
    llvm::sys::TimePoint<> Modified;
    uint64_t Size = 0, Hash = 0;
  };

  /// Goes with the entry of Files at the same index.
  struct Attempt {
    std::optional<uint64_t> InputHash; ///< Of what it read; none if untried.
    bool Parsed = false;
  };

  const DiskFile &lookAt(llvm::StringRef Path);
  uint64_t hashInputs(const ParsedFile &File, const ParseOptions &Options);
  void adopt(Project Opened);

  ProjectRequest Request;
  std::optional<Project> Program;
  uint64_t DatabaseHash = 0;
  std::vector<ParsedFile> Files;
  std::vector<Attempt> Attempts;
  llvm::StringMap<DiskFile> Disk;
  /// The hash of each path's text, taken once in a call of parse().
  llvm::StringMap<uint64_t> Hashes;
};

} // namespace pooltidy

#endif // POOLTIDY_DRIVER_LSP_WORKSPACE_H
