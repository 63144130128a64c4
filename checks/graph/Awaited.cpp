//===- Awaited.cpp - What a wait is for -----------------------------------===//

#include "graph/Awaited.h"
#include "graph/Operations.h"

using namespace llvm;

namespace pooltidy {

const Wait &purposeOf(const Wait &Waited LLVM_LIFETIME_BOUND) {
  if (Waited.Guards.size() != 1 || Waited.Conditions.size() != 1 ||
      Waited.Conditions.front().Direction)
    return Waited;
  const Condition &Changes = Waited.Conditions.front();
  const auto Around = find_if(Waited.By->Waits, [&](const Wait &Outer) {
    return Outer.What == Wait::Polls && !Outer.Works &&
           Outer.Site->contains(Waited.Site) && Outer.isOn(Changes.cell());
  });
  return Around == Waited.By->Waits.end() ? Waited : *Around;
}

SmallVector<const Write *, 4> distinctReleases(const Wait &Waited,
                                               const Condition &Awaited) {
  constexpr size_t Few = 16;
  SmallVector<const Write *, 4> Kept;
  SmallDenseSet<std::tuple<size_t, const Queue *, const facts::Instruction *>,
                8>
      Seen;
  for (const Write *Each : Awaited.Releases)
    if (Awaited.Releases.size() <= Few || Each->By == Waited.By ||
        Seen.insert(
                {mix(Each->By->Signature, Each->By->JoinSite == Waited.Site),
                 Each->By->On, Each->Site->At})
            .second)
      Kept.push_back(Each);
  return Kept;
}

bool hasRoomForAll(const TaskGraph &Graph, const Condition &Awaited) {
  Terms &Make = Graph.Make;
  Term Room = Awaited.Direction < 0 ? Graph.headroomOf(Awaited, -1) : nullptr;
  if (!Room || Awaited.cell().Field != Graph.W.Size)
    return false;
  if (boundsOf(Graph.sizeOf({Room}).Count).Low >= Unlimited)
    return true;
  Term Put = Make.Zero;
  for (const Write &Each : Graph.W.writesTo(Awaited.cell()))
    if (isStep(Each, 1))
      Put = Make.add(Put, Graph.instances({Each.Site, Each.Time, Each.Assumed},
                                          Awaited.cell()));
  return isAtLeast(
      Make, Graph.sizeOf({Make.add(Room, atStart(Make, Awaited.Read))}).Count,
      Put);
}

bool isOnlyBorrowed(const TaskGraph &Graph, const Condition &Awaited) {
  if (!Awaited.cell().IsCounter || Awaited.cell().Field == Graph.W.Size ||
      atStart(Graph.Make, Awaited.Test) != Graph.Make.Zero)
    return false;
  DenseMap<const Activation *, uint32_t> LastRelease;
  for (const Write *Each : Awaited.Releases)
    LastRelease[Each->By] = Each->Time;
  const SmallPtrSet<const Write *, 16> Releases(from_range, Awaited.Releases);
  bool IsSetBusy = false;
  for (const Write &Each : Graph.W.writesTo(Awaited.cell())) {
    if (Each.Step || Releases.contains(&Each))
      continue;
    if (!Each.By->Children.empty() || LastRelease.lookup(Each.By) < Each.Time)
      return false;
    IsSetBusy = true;
  }
  return IsSetBusy;
}

bool isSatisfied(const TaskGraph &Graph, const Wait &Waited,
                 const Condition &Awaited) {
  const Activation &Waiter = *Waited.By;
  auto CanUndo = [&](const Write &Other) {
    return Other.By != &Waiter && !is_contained(Awaited.Releases, &Other) &&
           !Waiter.descendsFrom(Other.By);
  };
  auto IsOwnAndLater = [&](const Write *Release) {
    return Release->By == &Waiter && Release->Time > Waited.Time;
  };
  return is_contained(Waited.Guards, Awaited.Test) &&
         Graph.Make.ownView(Awaited.Test) == Graph.Make.Zero &&
         none_of(Graph.W.writesTo(Awaited.cell()), CanUndo) &&
         !isRepeatedFor(Waiter, *Awaited.cell().Root) &&
         none_of(Awaited.Releases, IsOwnAndLater);
}

bool isPastLockWhenCounted(const TaskGraph &Graph, const Write &Release,
                           const Condition &Awaited, const Locking &Held) {
  const auto Writes = reverse(Graph.W.writesTo(Awaited.cell()));
  const auto In = find_if(Writes, [&](const Write &Each) {
    return Each.By == Release.By && Each.Time < Release.Time &&
           isStep(Each, -signOf(Release.Step));
  });
  return In != Writes.end() && Awaited.cell().Field != Graph.W.Size &&
         none_of(Release.By->Locks, [&](const Locking &Each) {
           return Each.isBlockedBy(Held) && In->Time < Each.Time &&
                  Each.Time < Release.Time;
         });
}

bool awaitsIdlePool(const TaskGraph &Graph, const Wait &Waited,
                    const Condition &Awaited) {
  const auto CountsWaiter = [&](Term Fact) {
    if (!Fact->is(Node::IsZero) || !(*Fact)[0]->is(Node::Shared))
      return false;
    int Before = 0, After = 0;
    for (const Write &Each : Graph.W.writesTo(*(*Fact)[0]->cell()))
      if (Each.By == Waited.By && Each.Step)
        (Each.Time < Waited.Time ? Before : After) += signOf(Each.Step);
    return Before > 0 && After < 0;
  };
  return Waited.By->On && !takesTurn(Waited, Awaited) &&
         all_of(Awaited.Releases, [&](const Write *Release) {
           return any_of(
               factsSince(Release->Assumed, Release->By->Submitted.Assumed),
               CountsWaiter);
         });
}

bool countsTheWaiter(const TaskGraph &Graph, const Wait &Waited,
                     const Condition &Awaited, const Write &Own) {
  const Activation &Waiter = *Waited.By;
  const bool IsRaisedAgain =
      any_of(Graph.W.writesTo(Awaited.cell()), [&](const Write &Each) {
        return Each.By == &Waiter && Each.Time > Waited.Time &&
               Each.Time < Own.Time;
      });
  const bool HasArrived = any_of(Awaited.Releases, [&](const Write *Each) {
    return Each->By == &Waiter && Each->Time < Waited.Time;
  });
  // With a ticket, drawn before the wait, the first in line does not wait.
  bool HasTicket = false;
  forEachSymbol(Awaited.Test, [&](Term Part) {
    HasTicket |= Part->is(Node::Carried) ||
                 (Part->is(Node::Shared) && Part->Id < Waited.FirstTerm);
  });
  const bool TakesTurns =
      HasTicket ? atStart(Graph.Make, Awaited.Test) == Graph.Make.Zero
                : takesTurn(Waited, Awaited);
  return Awaited.NeedsAll && Own.Step && !IsRaisedAgain && !HasArrived &&
         !TakesTurns && Waiter.On && Awaited.cell().Root->Maker != &Waiter;
}

} // namespace pooltidy
