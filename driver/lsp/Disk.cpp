//===- Disk.cpp - Files on disk, watched cheaply --------------------------===//

#include "lsp/Disk.h"
#include "settings/Paths.h"
#include "llvm/ADT/Hashing.h"
#include <ctime>
#include <sys/stat.h>

using namespace llvm;

namespace pooltidy {

const Disk::File &Disk::lookAt(StringRef Path) {
  Entry &Known = Entries[Path];
  if (std::exchange(Known.Round, Round) == Round)
    return Known.Seen;
  // LLVM's status lacks the time of change, which copying cannot preserve.
  struct stat Status = {};
  const bool Exists = stat(Path.str().c_str(), &Status) == 0;
  const bool IsFile = S_ISREG(Status.st_mode);
  const size_t Stamp =
      IsFile ? hash_combine(Status.st_ino, Status.st_size, Status.st_ctime)
             : hash_value(Exists);
  if (Known.Stamp == Stamp)
    return Known.Seen;
  // A second change within one tick of the clock would not show.
  const bool IsFresh = IsFile && std::time(nullptr) - Status.st_ctime < 2;
  Known.Stamp = IsFresh ? std::nullopt : std::optional(Stamp);
  return Known.Seen = {realPath(Path),
                       IsFile ? store::FileHash::of(Path).Contents : 0, Exists};
}

bool Disk::hasChanged() {
  beginRound();
  bool Changed = false;
  for (auto &[Path, Known] : Entries) {
    const auto Before = std::pair(Known.Seen.Contents, Known.Seen.Exists);
    const File &Now = lookAt(Path);
    Changed |= Before != std::pair(Now.Contents, Now.Exists);
  }
  return Changed;
}

SmallVector<StringRef, 1> Disk::spellings(StringRef RealPath) const {
  SmallVector<StringRef, 1> Paths;
  for (const auto &[Path, Known] : Entries)
    if (Known.Seen.RealPath == RealPath)
      Paths.push_back(Path);
  return Paths;
}

} // namespace pooltidy
