//===- Polling.cpp - Loops that are waits ---------------------------------===//

#include "solve/LoopOutcome.h"

using namespace llvm;

namespace pooltidy {

bool Interpreter::LoopOutcome::worksThrough(ArrayRef<Term> Guards) const {
  const bool TestsCount = any_of(Guards, [](Term Guard) {
    return readsShared(Guard, std::mem_fn(&Cell::IsCounter));
  });
  const bool IsBusy =
      Back.WorkedAt > Open.Began || any_of(Changes, [](const Change &Each) {
        return Each.Back.Known != Each.Head.Known;
      });
  // An index that moves along an array reads another element each time.
  const bool Scans = any_of(Guards, [](Term Guard) {
    return readsShared(Guard, [](const Cell &Read) {
      return Read.Parent && Read.Parent->Extent;
    });
  });
  return (TestsCount || Scans) && IsBusy && !Open.Pauses && !Open.Blocks &&
         !Open.HasInnerWait && Back.LastHelp < Open.Began;
}

/// Records a loop that nothing, or only another thread, can end.
void Interpreter::recordLongWait(LoopOutcome &Loop, bool HasExit,
                                 bool CanExit) {
  Wait Made{{Loop.Open.Where, W.tick(), Loop.Open.Head.Assumed}};
  Made.Began = Loop.Open.Began;
  Made.FirstTerm = Loop.Open.FirstTerm;
  Made.Works = Loop.Back.WorkedAt > Loop.Open.Began;
  Made.HasInnerWait = Loop.Open.HasInnerWait || Loop.Open.Blocks;
  Made.PerThread = Loop.Open.Head.PerThread;
  if (Loop.IsCounted || (Loop.Open.Blocks && !Made.Works))
    return;
  if (!HasExit) {
    Made.What = Wait::Endless;
    if (!CanExit || ((Loop.Open.Sleeps || (Loop.Open.Pauses && Made.Works)) &&
                     !Loop.Open.Blocks && Self.Gaps.empty() && !W.IsLibrary))
      recordWait(std::move(Made));
    return;
  }
  Made.What = Wait::Polls;
  // It may give up a lock while it sleeps.
  if (Loop.Open.Pauses && !Made.Works)
    Made.PerThread = Loop.Open.PausedWith;
  // A loop that only moves a pointer along is a walk, not a wait.
  if (!Loop.Open.Pauses && !Made.HasInnerWait &&
      any_of(Loop.Changes, [](const LoopOutcome::Change &Each) {
        return Each.Back.Known != Each.Head.Known &&
               (Each.Back.Known->Traits | Each.Head.Known->Traits) &
                   Node::HasAddress;
      }))
    return;
  for (Term Fact : factsSince(Loop.Back.Assumed, Loop.Open.Head.Assumed)) {
    // A test of what the last iteration read is a test of that read.
    Fact = Make.rewrite(Fact, Node::HasCarried, [&](Term Part) -> Term {
      for (const LoopOutcome::Change &Each : Loop.Changes)
        if (Each.Head.Known == Part)
          return Each.Back.Known;
      return nullptr;
    });
    bool GivesUp = false;
    forEachSymbol(Fact, [&](Term Symbol) {
      GivesUp |= !Symbol->is(Node::Shared) && !Loop.isInvariant(Symbol) &&
                 (Loop.isCarried(Symbol) || !Loop.Open.HasInnerWait);
    });
    if (GivesUp)
      return;
    if (Fact->has(Node::HasShared))
      Made.Guards.push_back(Fact);
  }
  if (Made.Guards.empty() || Loop.worksThrough(Made.Guards))
    return;
  if (!Made.Works)
    watchCounters(Loop.Open.FirstCounterRead);
  recordWait(std::move(Made));
}

} // namespace pooltidy
