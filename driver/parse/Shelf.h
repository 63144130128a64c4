//===- Shelf.h - The shared headers of one family of files ------*- C++ -*-===//
//
// The cache has them in numbered slots, and a roster of who uses which. So one
// changed file loads one header, and does not try again one that failed it.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_DRIVER_PARSE_SHELF_H
#define POOLTIDY_DRIVER_PARSE_SHELF_H

#include "parse/Cache.h"
#include "parse/SharedHeader.h"
#include <map>

namespace pooltidy::parse {

/// How one file stands with its family's headers.
struct Standing {
  /// What is still worth parsing it with. A refusal that took a parse lowers
  /// it.
  enum Prospect : uint8_t { Any, Narrow, None };
  static constexpr uint32_t NoSlot = UINT32_MAX;

  uint32_t Slot = NoSlot;
  Prospect Left = Any;

  bool allows(Breadth Kind) const {
    return Left == Any || (Left == Narrow && Kind == Breadth::Narrow);
  }
};

class Shelf {
public:
  struct Slot {
    store::Blob Stored;
    SharedHeader Header;
  };

  /// Loads the headers that still hold, and that \p Commands may want.
  Shelf(Hash Family, llvm::ArrayRef<Hash> Commands, Cache &Store,
        Snapshot &Files);

  const std::map<uint32_t, Slot> &loaded() const { return Loaded; }
  /// Takes an encoded SharedHeader, unless it no longer holds.
  void add(std::string Bytes);

  Standing &standingOf(Hash Command) { return Roster[Command]; }
  void save();

private:
  Hash keyOf(uint32_t Number) const;
  bool adopt(uint32_t Number, std::optional<store::Blob> Stored);

  Hash Family;
  Cache &Store;
  Snapshot &Files;
  std::map<Hash, Standing> Roster;
  std::string Saved; ///< Roster as the cache has it.
  std::map<uint32_t, Slot> Loaded;
};

} // namespace pooltidy::parse

#endif // POOLTIDY_DRIVER_PARSE_SHELF_H
