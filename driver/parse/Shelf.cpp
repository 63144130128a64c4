//===- Shelf.cpp - The shared headers of one family of files --------------===//
//
// Runs that share a cache may overwrite each other's slots. That costs only
// time, since a file is checked against whatever header it finds.
//
//===----------------------------------------------------------------------===//

#include "parse/Shelf.h"
#include "store/Archive.h"
#include <set>

using namespace llvm;

namespace pooltidy::parse {

using StoredRoster = std::vector<std::pair<Hash, Standing>>;

Shelf::Shelf(Hash Family, ArrayRef<Hash> Commands, Cache &Store,
             Snapshot &Files)
    : Family(Family), Store(Store), Files(Files) {
  if (const std::optional<store::Blob> Stored = Store.read(Family))
    if (const auto Rows = store::decode<StoredRoster>(Stored->Bytes)) {
      Roster.insert(Rows->begin(), Rows->end());
      Saved = Stored->Bytes;
    }
  std::set<uint32_t> Tried{Standing::NoSlot};
  const auto Load = [&](uint32_t Number) {
    return Loaded.contains(Number) ||
           (Tried.insert(Number).second &&
            adopt(Number, Store.read(keyOf(Number))));
  };
  if (Commands.size() < MinSharers && all_of(Commands, [&](Hash Command) {
        return Roster[Command].Left == Standing::None ||
               Load(Roster[Command].Slot);
      }))
    return;
  for (Standing &Each : make_second_range(Roster))
    if (!Load(Each.Slot))
      Each.Slot = Standing::NoSlot;
  // Whatever refused a file is gone.
  if (Loaded.empty())
    Roster.clear();
}

Hash Shelf::keyOf(uint32_t Number) const {
  return store::hash(store::encode(Family, Number));
}

bool Shelf::adopt(uint32_t Number, std::optional<store::Blob> Stored) {
  std::optional<SharedHeader> Header =
      Stored ? store::decode<SharedHeader>(Stored->Bytes) : std::nullopt;
  if (!Header || !Files.holds(Header->Dependencies))
    return false;
  Loaded[Number] = {std::move(*Stored), std::move(*Header)};
  return true;
}

void Shelf::add(std::string Bytes) {
  uint32_t Number = 0;
  while (Loaded.contains(Number) ||
         any_of(make_second_range(Roster),
                [&](const Standing &Each) { return Each.Slot == Number; }))
    ++Number;
  if (adopt(Number, store::Blob::own(std::move(Bytes))) &&
      !Files.readsUnsaved(Loaded[Number].Header.Dependencies))
    Store.write(keyOf(Number), Loaded[Number].Stored.Bytes);
}

void Shelf::save() {
  StoredRoster Rows;
  copy_if(Roster, std::back_inserter(Rows), [](const auto &Row) {
    return Row.second.Slot != Standing::NoSlot || Row.second.Left;
  });
  if (const std::string Bytes = store::encode(Rows);
      !Rows.empty() && Bytes != Saved)
    Store.write(Family, Bytes);
}

} // namespace pooltidy::parse
