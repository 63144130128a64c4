//===- Rings.cpp - Rings of plain messages --------------------------------===//

#include "threads/Thread.h"

using namespace llvm;
using pooltidy::facts::Op;

namespace pooltidy {

/// The cell that an index is read from.
static Cell *cursorOf(World &W, Term Position) {
  Cell *Found = nullptr;
  forEachSymbol(Position, [&](Term Symbol) {
    if (Found)
      return;
    if (Symbol->is(Node::Shared))
      Found = Symbol->cell();
    else if (Symbol->is(Node::InCell))
      Found = &W.cell(Symbol->Number);
    else if (Symbol->is(Node::Derived) && !Symbol->Operands.empty())
      Found = cursorOf(W, (*Symbol)[0]);
  });
  return Found;
}

static bool anyPart(const Cell &Whole,
                    function_ref<bool(const Cell &)> Matches) {
  return Matches(Whole) || any_of(Whole.Children, [&](const Cell *Part) {
           return anyPart(*Part, Matches);
         });
}

void Rings::picks(Cell &, Value Items, Term Position) {
  const SmallVector<Term, 4> Slots = itemsOf(Items.Known);
  Term Only = Slots.size() == 1 ? elementOf(Slots.front()) : nullptr;
  if (!Only || !Only->is(Node::Address) || !Only->cell()->IsSummary ||
      !Now.IsLive)
    return;
  Cell &Slot = *Only->cell();
  Cell *Cursor = cursorOf(W, Position);
  // As in ring[head++ % size].
  if (!Cursor && MovedOnLine == userFrame().At->Loc.Line)
    Cursor = Moved;
  if (Cursor && Cursor->isNamedField() && Self.What == Activation::Thread)
    Picks.push_back({&Slot, Cursor, W.tick()});
  Queue *Work = roleOf(Slot).Work;
  if (!Work || !Work->Cursor)
    return;
  const bool Takes = Cursor == Work->Cursor || isFetching(Now);
  Filled = Takes ? nullptr : Work;
  Message = nullptr;
  if (Takes)
    T.Queuing.leaveToTasks(*Work);
}

void Rings::wrote(Cell &Place, Value Given, Term Step, Term) {
  if (Step && Place.isNamedField()) {
    Moved = &Place;
    MovedOnLine = userFrame().At->Loc.Line;
  }
  if (!Filled || !Filled->Place->contains(&Place))
    return;
  if (!Message)
    Message = T.Queuing.startTask(*Filled);
  if (!Message)
    return;
  erase_if(Message->Pins,
           [&](const auto &Each) { return Each.first == &Place; });
  Message->Pins.emplace_back(&Place, Given);
}

bool Rings::isTaken(const Pick &Picked, const Loop &Open) const {
  const Cell &Slot = *Picked.Slot;
  const auto IsFilledByOthers = [&](const Cell &Part) {
    return any_of(W.writesTo(Part),
                  [&](const Write &Each) { return Each.By != &Self; });
  };
  const auto IsItsState = [&](const Cell &Read) {
    return Read.Parent == Picked.Cursor->Parent ||
           (Read.Root == Picked.Cursor->Root && !Read.isNamedField());
  };
  const auto WaitsForOne = [&](const Wait &Each) {
    return Each.Time > Open.Began && Each.Time < Picked.Time && !Each.Works &&
           any_of(
               Each.Guards,
               [&](Term Guard) { return readsShared(Guard, IsItsState); });
  };
  // Numbers are samples or bytes, and closures make a queue by being called.
  const bool IsMessage = hasOwnFields(Slot.Holds) ||
                         (Slot.Holds && hasOwnFields(innermost(Slot.Holds)));
  return IsMessage && Picked.Cursor->WrittenAt > Open.Began &&
         anyPart(Slot, IsFilledByOthers) && any_of(Self.Waits, WaitsForOne);
}

void Rings::turns(const Loop &Open) {
  if (Open.Code->Code != Op::Loop)
    return;
  const auto First = partition_point(
      Picks, [&](const Pick &Each) { return Each.Time < Open.Began; });
  for (const Pick &Each : make_range(First, Picks.end()))
    if (!anyPart(*Each.Slot,
                 [](const Cell &Part) { return roleOf(Part).Work; }) &&
        isTaken(Each, Open)) {
      Queue &Work = W.recognise(*Each.Slot);
      Work.HoldsData = true;
      Work.WorkerLoop = Open.Code;
      Work.Cursor = Each.Cursor;
    }
}

} // namespace pooltidy
