//===- Workspace.h - A program that is being edited -------------*- C++ -*-===//
//
// Keeps each file's facts between edits, and parses again only what read
// something that has changed, whether in the editor or on disk.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_DRIVER_LSP_WORKSPACE_H
#define POOLTIDY_DRIVER_LSP_WORKSPACE_H

#include "Project.h"
#include "lsp/Disk.h"

namespace pooltidy {

class Workspace {
public:
  explicit Workspace(ProjectRequest Request) : Request(std::move(Request)) {}

  /// Opens the project, anew if its database or settings have changed. Unless
  /// the request names the database, it is sought from each of \p Starts.
  llvm::Error load(llvm::ArrayRef<std::string> Starts);

  const ParseOptions &requestedParsing() const { return Request.Parsing; }

  /// Brings the facts up to date, or as far as it gets before it is cancelled.
  void parse(ParseOptions Options);

  /// Builds the preamble of a file that is open, or that alone reads an edited
  /// header, so that the next edit is answered sooner. False if none is due.
  bool prepare(ParseOptions Options);

  /// Whether what is on disk may now give other findings.
  bool isStale() {
    return std::exchange(HasRaced, false) || !IsOpen || OnDisk.hasChanged();
  }

  /// A file that unsaved edits keep from parsing counts as it last parsed.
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

  /// The files that are not analysed, less the excluded ones.
  std::vector<std::string> failures() const;

private:
  /// Goes with the entry of Files at the same index.
  struct Attempt {
    bool IsTried = false, Parsed = false;
    /// Stands for the headers that it had when its preamble was last built.
    size_t Prepared = 0;
  };

  /// Whether all that \p File was parsed from is still so.
  bool holds(const ParsedFile &File,
             const llvm::StringMap<store::Hash> &Edited);
  void adopt(Project Opened);
  void watch(llvm::ArrayRef<std::string> Paths);

  ProjectRequest Request;
  std::optional<Project> Program;
  /// The last attempt to open Program succeeded.
  bool IsOpen = false;
  /// What Program was read from.
  std::map<std::string, store::Hash> Inputs;
  std::vector<ParsedFile> Files;
  std::vector<Attempt> Attempts;
  Disk OnDisk;
  /// A file changed while it was being parsed.
  bool HasRaced = false;
};

} // namespace pooltidy

#endif // POOLTIDY_DRIVER_LSP_WORKSPACE_H
