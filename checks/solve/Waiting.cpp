//===- Waiting.cpp - Recording waits --------------------------------------===//

#include "solve/Interpreter.h"

using namespace llvm;
using pooltidy::facts::Op;

namespace pooltidy {

void Interpreter::help(Queue &Of, Activation *Stolen, bool IsIsolated) {
  Self.Helps.push_back({event(), &Of, Stolen, IsIsolated});
  ObservedAt = Now.LastHelp = W.Clock;
}

/// If the instruction in hand is a wait in a task, has all that can end it
/// followed from now on.
const WaitSite *Interpreter::meetWait() {
  const WaitSite *Surveyed = All.WaitAt.lookup(F->At);
  if (Surveyed && IsInTask)
    for (const Region Tested : Surveyed->Awaited)
      W.Asked.track(Tested);
  return Surveyed;
}

void Interpreter::recordWait(Wait Made) {
  if (Now.Phase != State::Running)
    return;
  Made.By = &Self;
  Made.Tested = Made.Tested ? Made.Tested : Made.Site;
  Made.Origin = LastOrigin;
  if (!Made.Route)
    Made.Route = routeTo(ownerCall(false));
  Made.Began = Made.Began ? Made.Began : Made.Time;
  for (Activation *Child : Self.Children)
    if (Child->JoinSite == Made.Site)
      Child->JoinTime = std::min(Child->JoinTime, Made.Time);
  Unseen.synchronise();
  const bool IsAcquire = any_of(Made.Guards, [&](Term Guard) {
    return readsShared(Guard, [&](const Cell &Count) {
      return Count.IsWatched && Count.Root->Maker != &Self &&
             !Count.isPartOfExecutor();
    });
  });
  if (Made.What == Wait::Polls ? IsInTask && !Made.Works
                               : IsInTask || IsAcquire)
    ObservedAt = W.tick();
  Self.Waits.push_back(std::move(Made));
}

/// From the next pass on, these counters are read as symbols, and what each
/// thread adds to them is tallied.
void Interpreter::watchCounters(size_t FirstRead) {
  for (Cell *Counter :
       drop_begin(CounterReads, std::min(FirstRead, CounterReads.size())))
    W.watch(*Counter);
}

/// Whether tests made earlier under the same lock show that \p Loop would not
/// begin to wait while \p Guard holds.
bool Interpreter::isRuledOut(Term Guard, const OpenLoop &Loop) const {
  const State &Head = Loop.Head;
  SmallVector<Term, 4> Earlier;
  for (const Path *Step = Head.Assumed; Step && Head.Locks; Step = Step->Before)
    forEachSymbol(Step->Fact, [&](Term Read) {
      if (Read->is(Node::Shared) && Read->Id >= Head.LockedAt)
        Earlier.push_back(Read);
    });
  return any_of(Earlier, [&](Term Before) {
    Term AtFirst = Make.rewrite(Guard, Node::HasShared, [&](Term Read) {
      const bool IsSame = Read->is(Node::Shared) &&
                          Read->cell() == Before->cell() &&
                          Make.onEntry((*Read)[0], Loop.Where) == (*Before)[0];
      return IsSame ? Before : nullptr;
    });
    return simplify(Make, AtFirst, Head.Assumed) == Make.Zero;
  });
}

/// Whether \p Fact is that an unknown limit in \p Guards is not 0, which would
/// mean no limit. A default that is not 0 is believed.
static bool turnsOnLimit(Term Fact, ArrayRef<Term> Guards) {
  Term Test = withoutNot(Fact);
  if (Test == Fact || !(Test->is(Node::IsZero) || Test->is(Node::IsNegative)))
    return false;
  Term Limit = (*Test)[0];
  if (Limit->is(Node::Sum) && Limit->Operands.size() == 1)
    Limit = (*Limit)[0];
  Term Default = Limit;
  while (Default->is(Node::Unknown) && !Default->Operands.empty())
    Default = (*Default)[0];
  if (!Limit->is(Node::Unknown) || boundsOf(Default).Low > 0)
    return false;
  bool IsCompared = false;
  for (Term Guard : Guards)
    forEachSymbol(Guard, [&](Term Part) { IsCompared |= Part == Limit; });
  return IsCompared;
}

/// The thread sleeps until another wakes it. What it is waiting for is what the
/// loop or the function around it has just found to be false.
void Interpreter::block(bool HasTimedForm) {
  const Frame *Tester = F;
  for (unsigned Written = 0; Tester->Caller; Tester = Tester->Caller)
    if (!Tester->Code->IsModel && ++Written == 2)
      break;
  const Path *Since = Tester->AssumedOnEntry;
  OpenLoop *Loop = Loops.empty() ? nullptr : Loops.back();
  const bool IsRetried =
      Loop && Loop->Began > Tester->Began && Loop->Code->Code == Op::Loop;
  Wait Made{event()};
  Made.PerThread = Now.PerThread;
  Made.HasTimedForm = HasTimedForm;
  Made.Began = IsRetried ? Loop->Began : Made.Time;
  Made.Tested = IsRetried ? Loop->Where : nullptr;
  Made.FirstTerm = IsRetried ? Loop->FirstTerm : 0;
  const auto Facts =
      factsSince(Now.Assumed, IsRetried ? Loop->Head.Assumed : Since);
  for (Term Fact : Facts)
    if (Fact->has(Node::HasShared))
      Made.Guards.push_back(Fact);
  Made.MayHaveNoLimit =
      any_of(Facts, [&](Term Fact) { return turnsOnLimit(Fact, Made.Guards); });
  if (IsRetried && any_of(Made.Guards, [&](Term Guard) {
        return isRuledOut(Guard, *Loop);
      })) {
    Now = {};
    return;
  }
  Now.LockedAt = Make.count();
  if (Term Full = IsRetried ? allClaimed(*Loop) : nullptr)
    Made.Guards = {Full};
  for (OpenLoop *Open : Loops)
    (Open == Loop && IsRetried ? Open->Blocks : Open->HasInnerWait) = true;
  if (IsRetried)
    watchCounters(Loop->FirstCounterRead);
  recordWait(std::move(Made));
}

void Interpreter::pause(bool IsSleep) {
  for (OpenLoop *Open : Loops) {
    Open->Pauses = true;
    Open->Sleeps |= IsSleep;
    Open->PausedWith = Now.PerThread;
  }
  Now.LockedAt = Make.count();
  Self.Pauses.push_back(event());
}

} // namespace pooltidy
