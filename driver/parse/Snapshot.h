//===- Snapshot.h - The file system as one run sees it ----------*- C++ -*-===//
//
// Each path is looked up, read and hashed once. Whatever Clang asks of the file
// system is recorded, so a result holds for as long as the answers do.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_DRIVER_PARSE_SNAPSHOT_H
#define POOLTIDY_DRIVER_PARSE_SNAPSHOT_H

#include "settings/Overlay.h"
#include "store/Stored.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <map>

namespace pooltidy::parse {

using store::Hash;

/// One question about a path, and the answer that it had.
struct Dependency {
  enum Question : uint8_t { Presence, Contents, Listing };

  llvm::StringRef Path; ///< Absolute.
  Question Asked = Presence;
  Hash Answer = 0;
};

/// Adds those of \p More that \p All lacks.
void addDependencies(std::vector<Dependency> &All,
                     llvm::ArrayRef<Dependency> More);

class Snapshot {
public:
  /// \p Unsaved is as in ParseOptions, and must outlive this.
  explicit Snapshot(const Overlay &Unsaved);

  struct Node {
    llvm::StringRef Path;
    llvm::ErrorOr<llvm::vfs::Status> Status =
        std::errc::no_such_file_or_directory;
    bool IsUnsaved = false;
    std::unique_ptr<llvm::MemoryBuffer> Text;
    std::error_code ReadError;
    std::optional<Hash> Contents, Listing;
  };

  Node &find(llvm::StringRef Path);
  /// Fills in Text or ReadError, and makes Contents that of Text.
  void load(Node &Found);
  Dependency ask(Node &Found, Dependency::Question Asked);

  bool holds(const Dependency &Then) {
    return ask(find(Then.Path), Then.Asked).Answer == Then.Answer;
  }
  bool holds(llvm::ArrayRef<Dependency> All) {
    return llvm::all_of(All, [&](const Dependency &D) { return holds(D); });
  }
  bool readsUnsaved(llvm::ArrayRef<Dependency> All);

private:
  const Overlay &Unsaved;
  std::map<llvm::sys::fs::UniqueID, const std::optional<std::string> *>
      UnsavedByIdentity;
  bool HasNewFiles = false;
  llvm::StringMap<Node> Nodes;
};

/// A view of a snapshot, from a working directory of its own.
class RecordingFileSystem : public llvm::vfs::ProxyFileSystem {
public:
  RecordingFileSystem(Snapshot &Files, llvm::StringRef Directory);

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &Path) override;
  bool exists(const llvm::Twine &Path) override { return bool(status(Path)); }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &Path) override;
  llvm::vfs::directory_iterator dir_begin(const llvm::Twine &Path,
                                          std::error_code &Failed) override;

  /// Adds a file to this view alone. Nothing depends on it.
  void addFile(llvm::StringRef Path, llvm::StringRef Bytes);

  /// Hides each file in \p Folder whose name one in \p Preferred has too.
  void hideTwins(std::string Folder, std::string Preferred) {
    Twins = {std::move(Folder), std::move(Preferred)};
  }

  std::vector<Dependency> dependencies() const;

private:
  class OpenFile;
  Snapshot::Node &lookUp(const llvm::Twine &Path);

  Snapshot &Files;
  llvm::StringMap<Snapshot::Node> Added;
  std::pair<std::string, std::string> Twins;
  Snapshot::Node Hidden;
  /// The most that was asked of each path; the others imply Presence.
  llvm::MapVector<Snapshot::Node *, Dependency::Question> Asked;
};

} // namespace pooltidy::parse

#endif // POOLTIDY_DRIVER_PARSE_SNAPSHOT_H
