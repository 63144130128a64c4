//===- LongLoops.cpp - Loops that keep a thread until shutdown ------------===//

#include "graph/Starvation.h"

using namespace llvm;

namespace pooltidy {

bool Starvation::endsOnlyAtShutdown(const Wait &Loop) const {
  const Activation &Task = *Loop.By;
  auto IsShutdown = [&](const Write *Release) {
    const Activation &Stopper = *Release->By;
    if (Stopper.On || Stopper.What != Activation::Root)
      return false;
    // Nothing more is asked of the pool, but for waiting until it is done.
    return isInDestructor(Release->Site) ||
           none_of(Stopper.Children, [&](const Activation *Later) {
             return Later->On == Task.On && Later->DidWork && Later != &Task &&
                    (Later->Submitted.Time > Release->Time ||
                     (Later->JoinTime > Release->Time &&
                      Later->JoinTime != Activation::Never &&
                      Later->JoinTime != Task.JoinTime &&
                      !isInDestructor(Later->JoinSite)));
           });
  };
  bool HasFlag = false;
  for (const Wait &Each : Task.Waits) {
    if (!Loop.Site->contains(Each.Site))
      continue;
    for (const Condition &Awaited : Each.Conditions) {
      if (Awaited.cell().IsCounter && &Each == &Loop && !Loop.HasInnerWait)
        return false;
      if (Awaited.cell().IsCounter || Awaited.Releases.empty())
        continue;
      if (!all_of(Awaited.Releases, IsShutdown))
        return false;
      HasFlag = true;
    }
  }
  return HasFlag;
}

const Wait *Starvation::findLongLoop(const Activation &Task) const {
  for (const Wait &Each : Task.Waits)
    if (Each.What == Wait::Endless ||
        (Each.What == Wait::Polls && (Each.Works || Each.HasInnerWait) &&
         endsOnlyAtShutdown(Each)))
      if (none_of(Task.Helps,
                  [&](const Help &Helped) {
                    return Each.Site->contains(Helped.Site);
                  }) &&
          !(Graph.W.All.Options.Partial && !Task.BlindAt.empty()))
        return &Each;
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
