//===- LongLoops.cpp - Loops that keep a thread until shutdown ------------===//

#include "graph/Operations.h"
#include "graph/Starvation.h"

using namespace llvm;

namespace pooltidy {

/// Whether a root makes \p Release once it asks nothing more of the pool that
/// \p Task is on, but for waiting until that is done.
static bool isShutdown(const Write &Release, const Activation &Task) {
  const Activation &Stopper = *Release.By;
  if (Stopper.What != Activation::Root || Stopper.isFurtherRoot())
    return false;
  auto IsStillWanted = [&](const Activation *Other) {
    if (Other->On != Task.On || !Other->DidWork ||
        Other->Signature == Task.Signature)
      return false;
    const bool IsAwaitedLater = Other->JoinTime > Release.Time &&
                                Other->JoinTime != Activation::Never &&
                                Other->JoinTime != Task.JoinTime &&
                                !isInDestructor(Other->JoinSite);
    return Other->Submitted.Time > Release.Time || IsAwaitedLater;
  };
  return isInDestructor(Release.Site) ||
         none_of(Stopper.Children, IsStillWanted);
}

static bool endsOnlyAtShutdown(const Wait &Loop) {
  const Activation &Task = *Loop.By;
  bool HasFlag = false;
  for (const Wait &Each : Task.Waits) {
    if (!Loop.Site->contains(Each.Site))
      continue;
    for (const Condition &Awaited : Each.Conditions) {
      // A count ends the loop, unless the loop waits for more.
      if (Awaited.cell().IsCounter && &Each == &Loop &&
          none_of(Task.Waits, [&](const Wait &Inner) {
            return &Inner != &Loop && Loop.Site->contains(Inner.Site) &&
                   any_of(Inner.Conditions, [&](const Condition &Theirs) {
                     return Theirs.cell().Parent == Awaited.cell().Parent;
                   });
          }))
        return false;
      if (Awaited.cell().IsCounter || Awaited.Releases.empty())
        continue;
      if (!all_of(Awaited.Releases, [&](const Write *Release) {
            return isShutdown(*Release, Task);
          }))
        return false;
      HasFlag = true;
    }
  }
  return HasFlag;
}

const Wait *Starvation::findLongLoop(const Activation &Task) const {
  if (Graph.callsUnseen(Task))
    return nullptr;
  for (const Wait &Each : Task.Waits) {
    const bool IsLong =
        Each.What == Wait::Endless ||
        (Each.What == Wait::Polls && (Each.Works || Each.HasInnerWait) &&
         endsOnlyAtShutdown(Each));
    if (IsLong && none_of(Task.Helps, [&](const Help &Helped) {
          return Each.Site->contains(Helped.Site);
        }))
      return &Each;
  }
  return nullptr;
}

const Wait *Starvation::workLoopOf(const Stall &Stalled) const {
  // A loop that only a thread outside the pools can stop is not awaiting work.
  const Activation *Stopper = Stalled.Chain.front().For;
  if (Stalled.wait().What == Wait::Polls && Stalled.Why == Stall::Queued &&
      !Stopper->Parent)
    return &Stalled.wait();
  if (Stalled.Why != Stall::Queued ||
      Stalled.awaited()->descendsFrom(&Stalled.task()))
    return nullptr;
  for (const Wait &Each : Stalled.task().Waits)
    if ((Each.What == Wait::Polls || Each.What == Wait::Endless) &&
        Each.Works && Each.Site->contains(Stalled.wait().Site))
      return &Each;
  return nullptr;
}

} // namespace pooltidy
