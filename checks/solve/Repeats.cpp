//===- Repeats.cpp - Calls that have been made enough ---------------------===//
//
// A call that the query needs is still stepped over if it would only repeat an
// earlier one. Each call that is entered leaves a record to tell that by.
//
//===----------------------------------------------------------------------===//

#include "solve/Exploration.h"

using namespace llvm;
using pooltidy::facts::Callee;
using pooltidy::facts::Passing;

namespace pooltidy {

/// A call that takes fewer steps is simply made again.
constexpr uint64_t Brief = 300;
/// The steps for repeats of one call: with other flags; to make objects, or
/// with something else held; and to find a way to a site.
constexpr uint64_t StepsForFlags = 3'000, StepsForObjects = 5'000,
                   StepsForSites = 20'000;
/// The steps of a pass past which ever fewer calls are repeated.
constexpr uint64_t Large = 1'000'000, Huge = 5'000'000;

/// What the call that began at \p Start, in the state \p Before, has left.
Visit::Effect Following::effectOf(const Function &Target, const State &Before,
                                  uint32_t Start, Value Returned) const {
  bool Submits = false, HasTasks = false;
  for (const Activation *Child : reverse(Self.Children)) {
    if (Child->Submitted.Time < Start)
      break;
    HasTasks |= Child->On != nullptr;
    Submits |= Child->On && Child->JoinTime == Activation::Never;
    if (Child->JoinTime == Activation::Never &&
        (Child->What == Activation::Thread ||
         (Child->On && Child->WaitedBefore)))
      return Visit::Waiters;
  }
  const bool ReturnsNew = Target.result().How != Passing::Object &&
                          W.Asked.isCarrier(Target.result().Of) &&
                          Returned.Known->has(Node::HasAddress) &&
                          !(Returned.Known->is(Node::Address) &&
                            Returned.Known->cell()->Root->Birth < Start);
  const bool Wires =
      ReturnsNew || (WiredAt > Start && W.Asked.wires(Target) &&
                     (W.Asked.isCarrier(Target.result().Of) || !Submits));
  if (Wires && Submits)
    return Visit::Task;
  return !Now.IsLive || Wires || HasTasks || RegisteredAt > Start ||
                 !W.Calls->isSameThreadState(Before.PerThread, Now.PerThread)
             ? Visit::Objects
             : Visit::Nothing;
}

Value Following::enterAndRemember(Function &Target, Visit &Record, Value Result,
                                  Value This, Arguments Given) {
  const State Before{.Memory = Now.Memory, .PerThread = Now.PerThread};
  const uint64_t FirstStep = W.Steps, FreshBefore = W.FreshSteps;
  const bool IsFresh = !Record.By;
  const uint32_t Start = W.tick();
  const size_t First = Consulted.size();
  const Frame *Outermost = Record.CalledFrom;
  if (!Outermost)
    std::tie(Record.CalledFrom, Record.FirstStep) = std::tie(F, FirstStep);
  const Value Returned = E.Calls.enter(Target, &Target, Result, This, Given);
  if (Outermost)
    return Returned;

  Visit Made{effectOf(Target, Before, Start, Returned),
             Record.IsObserved || T.ObservedAt > Start,
             Now.Stamps[TookAt] > Start, &Self};
  Made.PerThread = Before.PerThread;
  Made.IsInert = CountedAt < Start;
  if (Made.IsInert)
    Before.PerThread.compare(Now.PerThread, UINT32_MAX,
                             [&](uint32_t, Value Was, Value Is) {
                               Made.IsInert &= Was.Known == Is.Known;
                             });
  if (!Self.Waits.empty() && Self.Waits.back().Time > Start)
    Made.WaitedWith = Self.Children.size();
  SmallPtrSet<const Cell *, 16> Seen;
  if (Now.IsLive)
    for (Cell *Place : drop_begin(Consulted, First))
      if (Place->Root->Birth < Start && !Place->IsCounter &&
          Seen.insert(Place).second) {
        Term Was = E.Memory.ownValue(*Place, Before).Known;
        Term Is = E.Memory.ownValue(*Place).Known;
        Made.Depends.emplace_back(Place, Was->is(Node::Integer) ? Was : Is);
        if (Was != Is && Is->is(Node::Integer))
          Made.Adds = std::max(Made.Adds, Visit::Objects);
      }
  Consulted.resize(First);
  append_range(Consulted, make_first_range(Made.Depends));
  if (Returned.Known->isConstant() && Target.result().How != Passing::Object &&
      Made.Adds < Visit::Objects)
    Made.Result = Returned.Known;
  // A repeat would not pay for the calls that this one was the first to make.
  Made.Steps = W.Steps - FirstStep - (W.FreshSteps - FreshBefore);
  if (IsFresh && Made.Steps >= Brief)
    W.FreshSteps += Made.Steps;
  if (Record.By &&
      (Record.By == &Self || (!Record.IsObserved && Record.Adds < Visit::Task)))
    Made.StepsRepeated = Record.StepsRepeated + Made.Steps;
  Record = std::move(Made);
  return Returned;
}

/// Whether a call that waited \p Earlier now waits for something else: for what
/// has been started since, or for the loop around it to end.
bool Following::waitsAnew(const Visit &Earlier) const {
  return Earlier.WaitedWith &&
         (Self.Children.size() >
              (Earlier.By == &Self ? *Earlier.WaitedWith : 0) ||
          (!E.OpenLoops.empty() && E.OpenLoops.back()->In == F));
}

/// Whether the flags that steered \p Earlier are as they were.
bool Following::readsAsBefore(const Visit &Earlier) {
  W.Steps += Earlier.Depends.size() / 4;
  return all_of(Earlier.Depends, [&](auto Each) {
    return !Each.second->isConstant() ||
           E.Memory.ownValue(*Each.first).Known == Each.second;
  });
}

/// Whether a call would add nothing to \p Earlier, or has been made enough.
bool Following::repeats(const Visit &Earlier) {
  if (!Earlier.By || Earlier.Steps < Brief)
    return false;
  const uint64_t Cost = Earlier.StepsRepeated + Earlier.Steps;
  const bool IsOperation = Earlier.Steps < StepsForFlags;
  // What else a worker does before an item is not the task's doing.
  if (isFetching(Now))
    return Cost > StepsForFlags;
  if (Earlier.By != &Self &&
      (Earlier.IsObserved || Earlier.Adds >= Visit::Task))
    return false;
  if (IsOperation && (Earlier.Takes || waitsAnew(Earlier)))
    return false;
  if (Earlier.Adds >= Visit::Task)
    return !IsOperation && Cost > bounds::Repeats.Most;
  // Following more of a pool's acquires than releases would unbalance them.
  const bool HoldsOther =
      !W.Calls->isSameThreadState(Earlier.PerThread, Now.PerThread);
  if (Earlier.Adds == Visit::Objects || HoldsOther)
    return Earlier.IsObserved ? !IsOperation && Cost > StepsForSites
                              : Cost > StepsForObjects;
  return Cost > StepsForFlags || readsAsBefore(Earlier);
}

/// Whether a brief call, as of a logger, has been made very often, and showed
/// nothing when this thread last made it.
bool Following::isRoutine(const Function &Target, const Visit &Earlier,
                          const Visits::Expense &Alike) {
  return Alike.StepsRepeated > StepsForObjects && Earlier.By == &Self &&
         Earlier.IsInert && Earlier.Adds == Visit::Nothing &&
         !Earlier.IsObserved && !Earlier.Takes && !Earlier.WaitedWith &&
         !hasResult(Target) && !Target.isGeneric() && readsAsBefore(Earlier);
}

/// Whether a long function has been run enough on other objects, pools and
/// threads. Past \p StepsSoFar of a large program, once is enough.
static bool isOverspent(const Visits::Expense &Alike, uint64_t StepsSoFar) {
  constexpr uint64_t ForAnyObjects = 100'000;
  if (StepsSoFar > Huge)
    return Alike.Steps > Brief;
  return Alike.Steps > StepsForFlags &&
         Alike.StepsRepeated + Alike.Steps >
             (StepsSoFar < Large ? ForAnyObjects : StepsForObjects) &&
         (Alike.Calls > 1 || StepsSoFar >= Large);
}

/// Whether the call makes a pool, works on one, or may take a second lease.
/// Each of those says something new on each object.
bool Following::isWorthRepeating(const Function &Target, Value This,
                                 const Visits::Expense &Alike) const {
  if (W.Steps > Huge || (Alike.Calls > 1 && Alike.Steps > StepsForSites))
    return false;
  if (Target.is(Callee::Constructor))
    return E.Initialising || W.Asked.leadsToSite(Target);
  return isMeetingPlace(This) || (W.Asked.leadsToSite(Target) &&
                                  !W.Calls->holdsSame({}, Now.PerThread));
}

/// Whether \p Target may take a second lease under one that it has not met yet.
/// That would be a fault of its own, however often the call has been made.
bool Following::mayNestAnew(const Function &Target) {
  return W.Acquirers.contains(&Target) &&
         !W.Calls->holdsSame({}, Now.PerThread) &&
         W.EnteredUnderLease.insert({LeasedAt, &Target}).second;
}

/// Learns from a call that began at \p Start and took \p Steps.
void Following::noteLeases(const Function &Target, const Store &HeldBefore,
                           uint32_t Start, uint64_t Steps) {
  if (T.AcquiredAt > Start)
    W.Acquirers.insert(&Target);
  if (!Now.IsLive || W.Calls->holdsSame(HeldBefore, Now.PerThread))
    return;
  if (Steps < StepsForObjects)
    W.Leasers.insert(&Target);
  if (T.AcquiredAt > Start || W.Calls->holdsSame({}, HeldBefore))
    LeasedAt = F->At;
}

/// A repeat that is stepped over may be the call that resets a thread-local.
void Following::noteUnseenThreadState(Function &Target, const Visit &Earlier) {
  if (Self.On && !isFetching(Now) && All.Map.mayUseThreadLocal(Target) &&
      (!Earlier.By ||
       !W.Calls->isSameThreadState(Earlier.PerThread, Now.PerThread)))
    R.Unknowns.addGap(Gap::MayReset, &Target, &Target);
}

Value Following::enterUnlessRepeat(Function &Target, Value Result, Value This,
                                   Arguments Given) {
  // A task is one turn of its worker's loop, which has to get as far as it.
  const bool IsFetching = isFetching(Now);
  const bool IsOnWayToItem =
      IsFetching && (T.Worker->Way.contains(F->At) || isItem(This, Given));

  // Work that is to be submitted gets to its queue soon.
  const bool MayHandOn =
      W.Asked.leadsToSite(Target) && W.Steps - HandedAtStep < StepsForObjects;
  const uint64_t Circumstances =
      mix(mix(IsFetching,
              All.Map.mayUseThreadLocal(Target) ? Self.Surroundings : 0),
          MayHandOn ? T.WorkInHand : nullptr);
  const auto [Earlier, Alike] = W.Calls->find(
      Self.threads(), Circumstances, W.Steps > Huge, Target, This, Given,
      [&](Cell &Place) { return E.Memory.ownValue(Place).Known; });
  const bool IsPursued = !IsFetching && W.Asked.isPursued(Target) &&
                         Earlier.StepsRepeated + Earlier.Steps < StepsForSites;
  // A thread's body, and the making of an object that all threads share.
  const bool IsBody =
      (E.UserDepth == 0 && Self.Parent && !Entered.contains(&Target)) ||
      (E.Initialising && !E.Initialising->Root->IsStandIn &&
       W.Asked.wires(Target) &&
       (Alike.Calls < 2 || Alike.Steps < StepsForSites));
  // The wrappers of a task set its own future, whatever other tasks have done.
  const bool MaySignal = Self.On && Target.isGeneric() &&
                         !Entered.contains(&Target) &&
                         Self.mayBeAwaitedByTask();
  const bool MayRepeat =
      IsBody || MaySignal || IsOnWayToItem || IsPursued ||
      mayNestAnew(Target) ||
      (W.Leasers.contains(&Target) && Earlier.Steps < StepsForSites);
  // A loop around a call that is stepped over still waits in that call.
  const auto StepOver = [&] {
    if (Alike.Waits)
      T.Waiting.noteUnseenWait();
    return R.Unseen.skip(Target, Result, This, Given);
  };
  if (!MayRepeat && (repeats(Earlier) || isRoutine(Target, Earlier, Alike))) {
    if (Earlier.Adds == Visit::Waiters && !IsFetching)
      R.Unknowns.cut(bounds::Repeats, &Target);
    if (Earlier.IsObserved)
      T.ObservedAt = W.tick();
    append_range(Consulted, make_first_range(Earlier.Depends));
    noteUnseenThreadState(Target, Earlier);
    const Value Unknown = StepOver();
    return Earlier.Result ? Value{Earlier.Result} : Unknown;
  }
  // The rest of a long call is still to come, so its recursion can go.
  if (Earlier.CalledFrom && W.Steps - Earlier.FirstStep > StepsForSites) {
    for (const Frame *Outer = F; Outer; Outer = Outer->Caller)
      Outer->Entry->Recurs |= Outer->Caller == Earlier.CalledFrom;
    return R.Unseen.skip(Target, Result, This, Given);
  }
  if (!MayRepeat && isOverspent(Alike, W.Steps) &&
      !isWorthRepeating(Target, This, Alike)) {
    if (Earlier.Adds == Visit::Waiters && Earlier.By == &Self && !IsFetching)
      R.Unknowns.cut(bounds::Repeats, &Target);
    noteUnseenThreadState(Target, Earlier);
    return StepOver();
  }
  // Each function is entered once whatever the budget, so no site goes unseen.
  const bool MakesPool = Target.is(Callee::Constructor) &&
                         W.Asked.leadsToSite(Target) &&
                         Alike.Steps < StepsForFlags;
  if (!Entered.insert(&Target).second && !hasTime() && !MakesPool) {
    // Elsewhere a repeat can hide only a submit, and the survey knows those.
    if (T.IsInTask && needs(Target))
      R.Unknowns.cut(bounds::Steps, &Target);
    return StepOver();
  }
  const uint64_t FirstStep = W.Steps, NovelBefore = W.NovelSteps;
  const Store HeldBefore = Now.PerThread;
  const uint32_t Start = W.Clock;
  const Value Returned = enterAndRemember(Target, Earlier, Result, This, Given);
  noteLeases(Target, HeldBefore, Start, W.Steps - FirstStep);
  const uint64_t Stale = W.Steps - FirstStep - (W.NovelSteps - NovelBefore);
  Alike.Waits |= Earlier.WaitedWith.has_value();
  if (Alike.Calls++)
    Alike.StepsRepeated += Stale;
  else
    W.NovelSteps += Stale;
  Alike.Steps = Alike.Calls > 1 ? Stale : W.Steps - FirstStep;
  return Returned;
}

} // namespace pooltidy
