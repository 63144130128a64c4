//===- Refining.cpp - What the next pass must follow ----------------------===//

#include "solve/Solver.h"

using namespace llvm;

namespace pooltidy {

/// How many calls deep a size is traced through functions too costly to enter.
constexpr unsigned MostSizeRefinements = 3;

/// Finds the skipped calls and untracked regions that \p Doubt comes from.
void Solver::explain(Term Doubt, SmallPtrSetImpl<Term> &Seen) {
  if (!Doubt || Doubt->isConstant() || !Seen.insert(Doubt).second)
    return;
  for (Term Part : Doubt->Operands.take_front(
           Doubt->is(Node::Shared) ? 2 : Doubt->Operands.size()))
    explain(Part, Seen);
  if (!Doubt->is(Node::Unknown) || !Doubt->Subject)
    return;
  const Function *Skipped = nullptr;
  if (Doubt->is(Node::Fresh)) {
    Skipped = W.SkippedAt.lookup(Doubt->context()->At);
  } else if (Doubt->is(Node::Overwritten)) {
    W.track(*Doubt->cell());
  } else if (Doubt->is(Node::Contents)) {
    Cell &Place = *Doubt->cell();
    if (Place.Root->Kind == Object::Opaque && Place.isNamedField())
      Asked.trackFromStart(Place.Field);
    Skipped = W.ResultsOf.lookup(Place.Root);
    for (const Cell *Outer = &Place; Outer && !Skipped; Outer = Outer->Parent)
      if (Outer->Built)
        Skipped = W.SkippedAt.lookup(Outer->Built->At);
  }
  if (Skipped)
    Asked.follow(*Skipped);
}

bool Solver::refine(ArrayRef<Term> Doubts) {
  const size_t Before = Asked.generation();
  SmallPtrSet<Term, 32> Seen;
  for (Term Each : Doubts)
    explain(Each, Seen);
  return Asked.generation() != Before;
}

/// Whatever a task waits on is tracked, wherever it may be written.
void Solver::trackAwaited() {
  for (const Activation *Each : W.Activations)
    for (const Wait &Waited : Each->Waits) {
      if (!Each->isInTask() || Waited.Works || Waited.What == Wait::Endless)
        continue;
      bool IsLibrarys = true, IsHanded = false;
      for (const Condition &Awaited : Waited.Conditions) {
        W.track(Awaited.cell());
        IsLibrarys &= !Awaited.cell().isNamedField();
        IsHanded |=
            Awaited.cell().Root->Maker != Each || Awaited.Releases.empty();
      }
      // What a task makes for its own children, nobody else signals.
      if (IsLibrarys && (IsHanded || Waited.Conditions.empty()))
        Asked.trackSignals();
    }
}

/// Whoever holds a mutex while pooled work runs may keep that work out.
void Solver::trackLocks() {
  const auto Track = [&](ArrayRef<const Locking *> Held) {
    for (const Locking *Each : Held) {
      Cell &Mutex = W.cell(Each->Mutex->Id);
      if (std::exchange(W.learn(Mutex).IsHeldLong, true))
        continue;
      bool IsFirst = true;
      forEachRegion(Mutex, [&](Region Within, Cell &) {
        if (std::exchange(IsFirst, false))
          Asked.trackLocks(Within);
      });
    }
  };
  for (const Activation *Each : W.Activations) {
    for (const Wait &Waited : Each->Waits)
      if (Waited.Drained ||
          any_of(Waited.Conditions,
                 [](const Condition &Awaited) {
                   return any_of(Awaited.Releases, [](const Write *Release) {
                     return Release->By->On;
                   });
                 }) ||
          any_of(Each->Children, [&](const Activation *Child) {
            return Child->On && Child->JoinSite == Waited.Site;
          }))
        Track(W.locksHeld(Waited));
    for (const Help &Helped : Each->Helps)
      Track(W.locksHeld(*Each, Helped, Helped.PerThread));
  }
}

/// A pool's queue is always tracked, and its size is always wanted.
void Solver::refineSizes() {
  std::vector<Term> Sizes;
  for (const Queue &Each : W.Queues) {
    if (!Each.IsModelled && roleOf(*Each.Place).Work == &Each)
      W.track(*Each.Place);
    Sizes.push_back(Each.Threads.Known);
    for (const Consumer &Worker : Each.Consumers)
      if (const Context *Loop = Worker.By->Start->InnerLoop)
        Sizes.push_back(Loop->Facts->Trips);
  }
  for (const Value Capacity : make_second_range(W.Capacities))
    Sizes.push_back(Capacity.Known);
  if (SizeRefinements < MostSizeRefinements)
    SizeRefinements += refine(Sizes);
}

} // namespace pooltidy
