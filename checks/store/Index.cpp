//===- Index.cpp - The whole program's report, for the plugin -------------===//
//
// One stored file, which the cache's pruning leaves alone.
//
//===----------------------------------------------------------------------===//

#include "store/Index.h"
#include "store/Archive.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace pooltidy::store {

std::string ProgramIndex::pathIn(StringRef CacheFolder) {
  return (CacheFolder + "/index").str();
}

static Hash version() { return hash(POOLTIDY_INDEX_VERSION); }

FileHash FileHash::of(StringRef Path) {
  const auto File = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                          /*RequiresNullTerminator=*/false,
                                          /*IsVolatile=*/true);
  return {Path.str(), File ? hash((*File)->getBuffer()) : 0};
}

FileHash FileHash::probe(StringRef Path) {
  return {Path.str(), sys::fs::exists(Path)};
}

std::optional<ProgramIndex> ProgramIndex::read(StringRef CacheFolder) {
  const std::optional<Blob> File = readFile(pathIn(CacheFolder), version());
  return File ? decode<ProgramIndex>(File->Bytes) : std::nullopt;
}

Error ProgramIndex::write(StringRef CacheFolder) const {
  return writeFile(pathIn(CacheFolder), version(), encode(*this));
}

std::optional<std::string> ProgramIndex::changedFile() const {
  for (const FileHash &File : Files)
    if (FileHash::of(File.Path) != File)
      return File.Path;
  for (const FileHash &Place : Probes)
    if (FileHash::probe(Place.Path) != Place)
      return Place.Path;
  return std::nullopt;
}

} // namespace pooltidy::store
