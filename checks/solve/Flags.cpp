//===- Flags.cpp - Pools that mark their items as busy --------------------===//
//
// Some pools keep no count. They scan their items for one whose flag says that
// it is free, and wait if there is none. The solver keeps the count for them,
// and from there on they are like any other pool.
//
//===----------------------------------------------------------------------===//

#include "solve/Interpreter.h"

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

void Interpreter::noteFlagRead(Cell &Flag, Term Found) {
  if (!Flag.Holds || !Flag.Holds->is(facts::TypeKind::Scalar) || !itemsOf(Flag))
    return;
  Found = Make.onEntry(Found);
  if (!Flag.Free && Found->is(Node::Integer) &&
      (Found == Make.Zero || Found == Make.One))
    Flag.Free = Found;
  // A lone thread would see its own marks, and wait only once it is too late.
  Flag.IsWatched |= Flag.Free && itemsOf(Flag)->Claimed;
  Flag.ReadAt = Loops.back()->Began;
  if (Flag.Free)
    CounterReads.push_back(&Flag);
}

void Interpreter::countClaim(const Targets &Flags, Term Stored) {
  const Cell &Flag = *Flags.front().Place;
  Cell *Items = Flag.Holds && Flag.Holds->isScalar() ? itemsOf(Flag) : nullptr;
  // Filling the pool comes before anything is taken from it.
  if (!Items || !Items->Claimed || Items->Claimed->Holds != Flag.Holds ||
      (Stored == Items->Claimed->Free &&
       ownValue(W.tallyOf(*Items->Claimed)).Known == Make.Zero) ||
      none_of(Flags, [](Target Each) { return Each.Place->Free; }))
    return;
  write(*Items->Claimed, {Make.Zero},
        Make.integer(Stored == Items->Claimed->Free ? -1 : 1));
}

/// If the loop that is about to block has scanned some flags: the condition
/// that all of them are taken.
Term Interpreter::allClaimed(const OpenLoop &Retried) {
  const auto Reads = drop_begin(
      CounterReads, std::min(Retried.FirstCounterRead, CounterReads.size()));
  const auto Scanned =
      find_if(Reads, [](const Cell *Each) { return !Each->IsCounter; });
  if (Scanned == Reads.end() || any_of(Reads, [&](const Cell *Each) {
        return Each->IsCounter && Each->Field != All.Size;
      }))
    return nullptr;
  // A wait for one item's own flag is no scan.
  if (all_of(Reads, [&](const Cell *Each) {
        return Each->IsCounter ||
               (Each == *Scanned && Each->ReadAt == Retried.Began);
      }))
    return nullptr;
  Cell &Items = *itemsOf(**Scanned);
  if (!Items.Claimed) {
    Cell &Claimed =
        W.object(&Items, All.AnyElement, (*Scanned)->Holds, Object::Static);
    Claimed.Parent = &Items;
    Claimed.Free = (*Scanned)->Free;
    Claimed.Root->StartsAsZero = Claimed.IsCounter = Claimed.IsWatched = true;
    Items.Claimed = &Claimed;
    ++W.Learned;
  }
  Term Size = Items.Extent ? Items.Extent
                           : Make.ownView(read(W.child(Items, All.Size)).Known);
  return Make.negate(Make.less(read(*Items.Claimed).Known, Size));
}

} // namespace pooltidy
