//===- Claims.cpp - Pools that mark their items as busy -------------------===//
//
// Some pools keep no count. They scan their items for one whose flag says that
// it is free, and wait if there is none. The solver keeps the count for them,
// and from there on they are like any other pool.
//
//===----------------------------------------------------------------------===//

#include "threads/Thread.h"

using namespace llvm;

namespace pooltidy {

/// The array or container that \p Flag belongs to an item of.
static Cell *itemsOf(const Cell &Flag) {
  if (Flag.Root->Container)
    return Flag.Root->Container;
  for (Cell *Outer = Flag.Parent; Outer; Outer = Outer->Parent)
    if (Outer->Extent)
      return Outer;
  return nullptr;
}

void Claims::reads(Cell &Flag, Value &Read) {
  if (E.OpenLoops.empty() || !locksHeld(Now) || Flag.IsCounter || !Flag.Holds ||
      !Flag.Holds->is(facts::TypeKind::Scalar) || !itemsOf(Flag))
    return;
  Term Found = Make.onEntry(Read.Known);
  if (!roleOf(Flag).Free && Found->is(Node::Integer) &&
      (Found == Make.Zero || Found == Make.One))
    W.learn(Flag).Free = Found;
  // A lone thread would see its own marks, and wait only once it is too late.
  W.learn(Flag).IsWatched |=
      roleOf(Flag).Free && roleOf(*itemsOf(Flag)).Claimed;
  Flag.ReadAt = E.OpenLoops.back()->Began;
  if (roleOf(Flag).Free) {
    T.Waiting.CounterReads.push_back(&Flag);
    ReadBy[&Flag] = &site();
  }
}

void Claims::willStore(ArrayRef<Referent> Flags, Term Stored) {
  const Cell &Flag = *Flags.front().Place;
  Cell *Items = Flag.Holds && Flag.Holds->isScalar() ? itemsOf(Flag) : nullptr;
  Cell *Claimed = Items ? roleOf(*Items).Claimed : nullptr;
  if (!Claimed || Claimed->Holds != Flag.Holds ||
      none_of(Flags, [](Referent Each) { return roleOf(*Each.Place).Free; }))
    return;
  const bool Frees = Stored == roleOf(*Claimed).Free;
  // Filling the pool comes before anything is taken from it.
  if (!Frees || W.tallyIn(Now.PerThread, *Claimed) != Make.Zero)
    E.Memory.write(*Claimed, {Make.Zero}, Make.integer(Frees ? -1 : 1));
}

/// If the loop that is about to block has scanned some flags: the condition
/// that all of them are taken.
Term Claims::allClaimed(const Loop &Retried) {
  const auto Reads =
      drop_begin(T.Waiting.CounterReads,
                 std::min(T.Waiting.notesOn(Retried).FirstCounterRead,
                          T.Waiting.CounterReads.size()));
  const auto Scanned =
      find_if(Reads, [](const Cell *Each) { return !Each->IsCounter; });
  if (Scanned == Reads.end() || any_of(Reads, [&](const Cell *Each) {
        return Each->IsCounter && Each->Field != W.Size;
      }))
    return nullptr;
  // A wait for one item's own flag is no scan, whichever item that is.
  if (all_of(Reads, [&](const Cell *Each) {
        return Each->IsCounter ||
               (ReadBy.lookup(Each) == ReadBy.lookup(*Scanned) &&
                Each->ReadAt == Retried.Began);
      }))
    return nullptr;
  Cell &Items = *itemsOf(**Scanned);
  if (!roleOf(Items).Claimed) {
    Cell &Claimed =
        W.object(&Items, Key::Claims, (*Scanned)->Holds, Object::Static);
    Claimed.Parent = &Items;
    W.learn(Claimed).Free = roleOf(*(*Scanned)).Free;
    Claimed.Root->StartsAsZero = Claimed.IsCounter =
        W.learn(Claimed).IsWatched = true;
    W.learn(Items).Claimed = &Claimed;
    ++W.Learned;
  }
  Term Size = Items.Extent
                  ? Items.Extent
                  : Make.ownView(E.Memory.read(W.child(Items, W.Size)).Known);
  return Make.negate(
      Make.less(E.Memory.read(*roleOf(Items).Claimed).Known, Size));
}

} // namespace pooltidy
