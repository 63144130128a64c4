//===- Change.h - What git says has changed ---------------------*- C++ -*-===//

#ifndef POOLTIDY_DRIVER_CHANGE_H
#define POOLTIDY_DRIVER_CHANGE_H

#include "settings/Overlay.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <map>

namespace pooltidy {

/// How the working tree differs from a base revision.
class Change {
public:
  /// Since this branch left \p Revision, in the checkout of the working
  /// directory.
  static llvm::Expected<Change> since(llvm::StringRef Revision);
  /// What is not committed in the checkout that has \p File; nothing if there
  /// is no such checkout, or it has no commit.
  static Change uncommitted(llvm::StringRef File);

  /// Counts the files that git does not track, but for the products of a build.
  llvm::Error addUntracked(llvm::StringRef BuildDirectory);

  /// Real paths, those of deleted files too.
  std::vector<std::string> paths() const;

  /// Whether a tracked file has an #include of a changed file's name.
  bool altersIncludedFile() const;

  /// Each of them as it was in the base revision.
  llvm::Expected<Overlay> before() const;

  /// A changed path that may make the build other than it was, which the
  /// compile database cannot show. \p BuildInputs are the files that it was
  /// read from. One of the \p Generated files may be made from a file with the
  /// same stem.
  std::optional<std::string>
  findBuildChange(const Overlay &Before,
                  llvm::ArrayRef<std::string> BuildInputs,
                  llvm::ArrayRef<std::string> Generated) const;

private:
  struct File {
    std::string Blob; ///< Empty if the base lacks it.
    /// A submodule or a symbolic link, before or now.
    bool IsIndirect = false;
    bool IsTracked = true;
  };

  static llvm::Expected<Change> read(llvm::StringRef Folder,
                                     llvm::StringRef Revision, bool IsQuiet);

  std::string Top;
  std::map<std::string, File> Files;
};

/// Whether \p Path describes a build, to go by its name.
bool isBuildFile(llvm::StringRef Path);

/// The numbers of the lines of \p Now that \p Before lacks, blank ones aside.
std::vector<unsigned> linesAdded(llvm::StringRef Before, llvm::StringRef Now);

} // namespace pooltidy

#endif // POOLTIDY_DRIVER_CHANGE_H
