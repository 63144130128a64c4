//===- Disk.h - Files on disk, watched cheaply ------------------*- C++ -*-===//

#ifndef POOLTIDY_DRIVER_LSP_DISK_H
#define POOLTIDY_DRIVER_LSP_DISK_H

#include "store/Index.h"
#include "llvm/ADT/StringMap.h"

namespace pooltidy {

class Disk {
public:
  struct File {
    std::string RealPath;
    store::Hash Contents = 0; ///< As FileHash::of() gives.
    bool Exists = false;
  };

  /// Until the next call, each path is looked at only once.
  void beginRound() { ++Round; }

  /// Reads the file only if its status has changed since it was last read.
  const File &lookAt(llvm::StringRef Path);

  /// Looks again at every path so far, and tells whether any has changed.
  bool hasChanged();

  /// Those of the paths so far that lead to \p RealPath.
  llvm::SmallVector<llvm::StringRef, 1>
  spellings(llvm::StringRef RealPath) const;

private:
  struct Entry {
    File Seen;
    /// A hash of the status; none if that cannot be trusted yet.
    std::optional<size_t> Stamp;
    unsigned Round = 0;
  };

  llvm::StringMap<Entry> Entries;
  unsigned Round = 1;
};

} // namespace pooltidy

#endif // POOLTIDY_DRIVER_LSP_DISK_H
