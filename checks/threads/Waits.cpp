//===- Waits.cpp - Recording waits ----------------------------------------===//

#include "threads/Thread.h"

using namespace llvm;
using pooltidy::facts::Op;
using pooltidy::models::Primitive;

namespace pooltidy {

void Waits::help(Queue &Of, Activation *Stolen, bool IsIsolated) {
  Self.Helps.push_back(
      {event(), &Of, Stolen, IsIsolated, nullptr, Now.PerThread});
  T.ObservedAt = Now.Stamps[HelpedAt] = W.Clock;
}

/// Whether a co_await is fetching its result, for which it has suspended.
static bool isEndingAwait(const Frame *Inner) {
  for (; Inner && Inner->Caller && !Inner->IsCoroutine; Inner = Inner->Caller)
    if (Inner->Caller->IsCoroutine)
      return Inner->Code->Name.ends_with("::await_resume");
  return false;
}

/// Whether \p Inner destroys an object that another owner may still have.
static bool mayNotBeLastOwner(const Frame *Inner) {
  for (; Inner; Inner = Inner->Caller)
    if (const Cell *Object = Inner->Entry->Receiver;
        Object && Inner->Code->is(facts::Callee::Destructor) &&
        roleOf(*Object->Root->Top).MayBeKept)
      return true;
  return false;
}

/// The calls that lead from \p Outer to \p Site, innermost first.
static SmallVector<const Instruction *, 8> callsTo(const Context *Site,
                                                   const Context *Outer) {
  SmallVector<const Instruction *, 8> Calls;
  for (; Site != Outer; Site = Site->Parent)
    if (Site->What == Context::Call)
      Calls.push_back(Site->At);
  return Calls;
}

/// Whether a task's turn has come to where its worker sleeps for want of work.
bool Waits::isIdling(const Wait &Made) const {
  const Consumer *Worker = T.Worker;
  const auto ReadsQueue = [&](Term Guard) {
    return readsShared(Guard, [&](const Cell &Read) {
      return &Read == Self.On->Place ||
             (Read.Field == W.Size && Read.Parent == Self.On->Place->Parent);
    });
  };
  return Worker && Made.What == Wait::Blocks &&
         Self.Start->contains(Made.Site) &&
         any_of(Worker->By->Waits, [&](const Wait &Idle) {
           return Idle.Site->At == Made.Site->At &&
                  any_of(Idle.Guards, ReadsQueue) &&
                  Worker->Scope->contains(Idle.Site) &&
                  areExclusive(Idle.Assumed, Worker->Assumed) &&
                  callsTo(Idle.Site, Worker->Scope) ==
                      callsTo(Made.Site, Self.Start);
         });
}

void Waits::recordWait(Wait Made) {
  if (isFetching(Now) || isEndingAwait(F) || isIdling(Made) ||
      (T.IsInTask && mayNotBeLastOwner(F)))
    return;
  Made.By = &Self;
  Made.Tested = Made.Tested ? Made.Tested : Made.Site;
  Made.Origin = LastOrigin;
  if (!Made.Route)
    Made.Route = T.Starting.routeTo(T.Starting.ownerCall(false));
  Made.Began = Made.Began ? Made.Began : Made.Time;
  for (Activation *Child : Self.Children)
    if (Child->JoinSite == Made.Site)
      Child->JoinTime = std::min(Child->JoinTime, Made.Time);
  T.SynchronisedAt = W.tick();
  bool IsAcquire = false;
  for (Term Guard : Made.Guards)
    forEachSymbol(Guard, [&](Term Read) {
      const Cell *Count = Read->is(Node::Shared) ? Read->cell() : nullptr;
      if (Count && roleOf(*Count).IsWatched && Count->Root->Maker != &Self) {
        IsAcquire |= !isPartOfExecutor(*Count);
        T.Held.acquire(*Count, Made.PerThread);
      }
    });
  if (IsAcquire)
    T.AcquiredAt = W.tick();
  if (Made.What == Wait::Polls ? T.IsInTask && !Made.Works
                               : T.IsInTask || IsAcquire)
    T.ObservedAt = W.tick();
  Self.Waits.push_back(std::move(Made));
}

/// From the next pass on, these counters are read as symbols, and what each
/// thread adds to them is tallied.
void Waits::watchCounters(const Loop &Reading) {
  const size_t FirstRead = notesOn(Reading).FirstCounterRead;
  for (Cell *Counter :
       drop_begin(CounterReads, std::min(FirstRead, CounterReads.size())))
    W.watch(*Counter);
}

/// Whether tests made earlier under the same lock show that \p Turn would not
/// begin to wait while \p Guard holds.
bool Waits::isRuledOut(Term Guard, const Loop &Turn) const {
  const State &Head = Turn.Head;
  SmallVector<Term, 4> Earlier;
  for (const Path *Step = Head.Assumed; Step && locksHeld(Head);
       Step = Step->Before)
    forEachSymbol(Step->Fact, [&](Term Read) {
      if (Read->is(Node::Shared) && Read->Id >= Head.Stamps[LockedAt])
        Earlier.push_back(Read);
    });
  return any_of(Earlier, [&](Term Before) {
    Term AtFirst = Make.rewrite(Guard, Node::HasShared, [&](Term Read) {
      const bool IsSame = Read->is(Node::Shared) &&
                          Read->cell() == Before->cell() &&
                          Make.onEntry((*Read)[0], Turn.Where) == (*Before)[0];
      return IsSame ? Before : nullptr;
    });
    return simplify(Make, AtFirst, Head.Assumed) == Make.Zero;
  });
}

/// Whether \p Fact is that an unknown limit in \p Guards is not 0, which would
/// mean no limit. A default that is not 0 is believed.
static bool turnsOnLimit(Terms &Make, Term Fact, ArrayRef<Term> Guards) {
  Term Test = Make.ownView(withoutNot(Fact));
  if (!Fact->is(Node::Not) ||
      readsShared(Fact, std::mem_fn(&Cell::IsCounter)) ||
      !(Test->is(Node::IsZero) || Test->is(Node::IsNegative)))
    return false;
  Term Limit = (*Test)[0];
  if (Limit->is(Node::Sum) && Limit->Operands.size() == 1)
    Limit = (*Limit)[0];
  Term Default = Limit;
  while (Default->is(Node::Unknown) && !Default->Operands.empty())
    Default = (*Default)[0];
  if (!(Limit->is(Node::Unknown) || Limit->is(Node::External)) ||
      boundsOf(Default).Low > 0)
    return false;
  bool IsCompared = false;
  for (Term Guard : Guards)
    if (Guard != Fact && readsShared(Guard, std::mem_fn(&Cell::IsCounter)))
      forEachSymbol(Make.ownView(Guard),
                    [&](Term Part) { IsCompared |= Part == Limit; });
  return IsCompared;
}

/// Whether \p Fact is that a container has reached a limit that a library's
/// caller chooses, who may as well choose none.
static bool isFullByCallersLimit(const World &W, Term Fact) {
  Term Test = withoutNot(Fact);
  return Test->is(Node::IsNegative) && Test->has(Node::HasExternal) &&
         any_of(Linear((*Test)[0]).Parts, [&](auto Part) {
           return Part.first->is(Node::Shared) &&
                  Part.first->cell()->Field == W.Size &&
                  (Part.second < 0) == (Test == Fact);
         });
}

/// The call whose tests say what a sleep is for: the caller of its function, or
/// one further out if all in between only wrap it.
const Frame &Waits::tester() const {
  constexpr unsigned Usual = 2, Deepest = 6, CostliestWrapper = 400;
  const Frame *Outer = F;
  for (unsigned Written = 0; Outer->Caller; Outer = Outer->Caller) {
    if (Outer->Code->IsModel || ++Written < Usual)
      continue;
    const bool Loops =
        !E.OpenLoops.empty() && E.OpenLoops.back()->Began > Outer->Began;
    if (Written == Deepest || Loops ||
        All.Map.Calls.costOf(*Outer->Code) > CostliestWrapper ||
        any_of(factsSince(Now.Assumed, Outer->AssumedOnEntry),
               [](Term Fact) { return Fact->has(Node::HasShared); }))
      break;
  }
  return *Outer;
}

Exhaustion Waits::exhaustion(const Loop &Retried) {
  if (Term Full = T.Claiming.allClaimed(Retried))
    return {Full, nullptr};
  return T.Spares.isEmpty(Retried);
}

void Waits::restate(SmallVectorImpl<Term> &Guards, Exhaustion Found) {
  if (!Found.Test)
    return;
  erase_if(Guards, [&](Term Guard) {
    return !Found.Head || readsShared(Guard, [&](const Cell &Read) {
      return &Read == Found.Head;
    });
  });
  Guards.push_back(Found.Test);
}

/// A wait for a spare item may follow a test, under the same lock, that no more
/// can be opened. That holds while it waits too.
void Waits::addLimitOnOpening(Wait &Made, const Loop &Turn) {
  Term Only = Made.Guards.size() == 1 && Made.Guards[0]->is(Node::IsZero)
                  ? (*Made.Guards[0])[0]
                  : nullptr;
  if (!Only || !Only->is(Node::Shared) || Only->cell()->Field != W.Size ||
      !locksHeld(Turn.Head))
    return;
  const Cell &Spares = *Only->cell()->Parent;
  if (roleOf(W.child(*Only->cell()->Parent, W.Elements)).Work &&
      Self.What == Activation::Thread)
    return;
  for (const Path *Step = Turn.Head.Assumed;
       Step && Step != Self.Submitted.Assumed; Step = Step->Before)
    forEachSymbol(Step->Fact, [&](Term Read) {
      if (!Read->is(Node::Shared) || Read->Id < Turn.Head.Stamps[LockedAt] ||
          !Read->cell()->IsCounter || !Read->cell()->isNamedField() ||
          Read->cell()->Parent != Spares.Parent ||
          is_contained(Made.Guards, Step->Fact))
        return;
      W.watch(*Read->cell());
      Made.Guards.push_back(Step->Fact);
      Made.FirstTerm = std::min(Made.FirstTerm, Read->Id);
      Made.Began = std::min(Made.Began, Step->Time);
    });
}

/// Whether the wait in hand, as it is written in \p Tester or below, tests a
/// flag that a callback sets in what may be any object.
bool Waits::mayEndUnseen(const Frame &Tester, const Loop *Turn) const {
  SmallVector<const Instruction *, 8> Written{Turn ? Turn->Code : nullptr};
  for (const Frame *Each = F; Each != Tester.Caller; Each = Each->Caller)
    Written.push_back(Each->At);
  return any_of(Written, [&](const Instruction *At) {
    const WaitSite *Surveyed = All.WaitAt.lookup(At);
    return Surveyed &&
           any_of(make_first_range(Surveyed->Awaited), [&](Region Tested) {
             return W.SetByCallbacks.contains(Tested);
           });
  });
}

/// The thread sleeps until another wakes it. What it is waiting for is what the
/// loop or the function around it has just found to be false.
void Waits::block(bool HasTimedForm) {
  const Frame *Tester = &tester();
  const Path *Since = Tester->AssumedOnEntry;
  Loop *Turn = E.OpenLoops.empty() ? nullptr : E.OpenLoops.back();
  const bool IsRetried =
      Turn && Turn->Began > Tester->Began && Turn->Code->Code == Op::Loop;
  Wait Made{event()};
  Made.PerThread = Now.PerThread;
  Made.HasTimedForm = HasTimedForm;
  Made.Began = IsRetried ? Turn->Began : Made.Time;
  Made.Tested = IsRetried ? Turn->Where : nullptr;
  Made.FirstTerm = IsRetried ? Turn->FirstTerm : 0;
  const auto Facts =
      factsSince(Now.Assumed, IsRetried ? Turn->Head.Assumed : Since);
  for (Term Fact : Facts)
    if (Fact->has(Node::HasShared))
      Made.Guards.push_back(Fact);
  // An earlier wait on the same path may have tested for the limit.
  Made.MayHaveNoLimit =
      any_of(Facts, [&](Term Fact) { return isFullByCallersLimit(W, Fact); }) ||
      any_of(factsSince(Now.Assumed, nullptr),
             [&](Term Fact) { return turnsOnLimit(Make, Fact, Made.Guards); });
  Made.MayEndUnseen = !W.SetByCallbacks.empty() &&
                      mayEndUnseen(*Tester, IsRetried ? Turn : nullptr);
  if (IsRetried && any_of(Made.Guards, [&](Term Guard) {
        return isRuledOut(Guard, *Turn);
      })) {
    Now = {};
    return;
  }
  if (IsRetried)
    addLimitOnOpening(Made, *Turn);
  Now.Stamps[LockedAt] = Make.count();
  if (IsRetried)
    restate(Made.Guards, exhaustion(*Turn));
  for (Loop *Open : E.OpenLoops)
    (Open == Turn && IsRetried ? Notes[Open].Blocks
                               : Notes[Open].HasInnerWait) = true;
  if (IsRetried)
    watchCounters(*Turn);
  recordWait(std::move(Made));
}

void Waits::noteUnseenWait() {
  for (Loop *Open : E.OpenLoops)
    Notes[Open].HasInnerWait = true;
}

void Waits::pause(bool IsSleep) {
  for (Loop *Open : E.OpenLoops) {
    Notes[Open].Pauses = true;
    Notes[Open].Sleeps |= IsSleep;
    Notes[Open].PausedWith = Now.PerThread;
  }
  Now.Stamps[LockedAt] = Make.count();
  if (const Loop *Turn = E.OpenLoops.empty() ? nullptr : E.OpenLoops.back();
      Turn && Turn->Code->Code == Op::Loop && Now.IsLive)
    Notes[Turn].PausedFor = exhaustion(*Turn);
  Self.Pauses.push_back(event());
}

void Waits::count(Cell &Counted, Term Step, State &In) {
  Cell &Tally = W.tallyOf(Counted);
  E.Memory.setOwnValue(Tally,
                       {Make.add(W.tallyIn(In.PerThread, Counted), Step)}, In);
}

void Waits::reads(Cell &Place, Value &) {
  if (Place.IsCounter && !E.OpenLoops.empty())
    CounterReads.push_back(&Place);
}

/// A declared demand is judged even if nobody ever has to wait.
void Waits::willWrite(Cell &Place, Value &, Term Step) {
  for (const Cell *Outer = &Place; Step && Outer; Outer = Outer->Parent)
    if (roleOf(*Outer).IsAnnotated)
      W.learn(Place).IsWatched = true;
}

void Waits::wrote(Cell &Place, Value Given, Term Step, Term Gate) {
  if (Self.What == Activation::Callback && !T.IsInTask &&
      Place.Root->Kind == Object::Opaque && Place.isNamedField() &&
      Given.Known == Make.One)
    W.Learned += W.SetByCallbacks.insert(Place.Field).second;
  // Whoever happens to make a singleton does not own what it is filled with.
  const bool IsFilling = E.Initialising && !Place.Root->Maker &&
                         !Place.Root->Variable && Place.Root->Birth > E.Began;
  if (Step && roleOf(Place).IsWatched && !IsFilling)
    count(Place, Make.multiply(Step, Gate), Now);
}

void Waits::tests(Value Tested) {
  if (Tested.From)
    LastOrigin = Tested.From;
}

void Waits::refuses() {
  for (Loop *Open : E.OpenLoops)
    if (Open->In != F && Now.Assumed && Now.Assumed != F->AssumedOnEntry)
      Notes[Open].Successes.push_back(Make.negate(Now.Assumed->Fact));
}

void Waits::opens(const Loop &Begun) {
  T.SynchronisedAt = W.tick();
  const WaitSite *Surveyed = All.WaitAt.lookup(Begun.Code);
  Notes[&Begun] = {CounterReads.size(),
                   (Surveyed && Surveyed->What != WaitSite::Lasts) ||
                       any_of(ArrayRef(Begun.Code + 1, Begun.Code->Size - 1),
                              [](const Instruction &Step) {
                                return Step.Code == Op::Primitive &&
                                       Primitive(Step.Subject) ==
                                           Primitive::Block;
                              })};
}

void Waits::closes(const Loop &Ended) {
  SpinLock = nullptr;
  if (Ended.Back.IsLive)
    recordLongWait(Ended);
  if (Ended.Back.IsLive
          ? !Ended.HasExit && Ended.CanExit
          : notesOn(Ended).MayBlock && Ended.Code->Code == Op::Loop &&
                Ended.Test == Make.Zero)
    watchCounters(Ended);
  Notes.erase(&Ended);
  if (E.OpenLoops.empty())
    CounterReads.clear();
}

/// What earlier turns did has been done, whichever way the loop is left.
void Waits::leaves(const Loop &Ended, State &Exit) {
  for (const Stamp Each : {HasBegun, HelpedAt, WorkedAt})
    Exit.Stamps[Each] = std::max(Exit.Stamps[Each], Ended.Back.Stamps[Each]);
  if (SpinLock)
    T.Held.takeSpinLock(*SpinLock, Exit);
}

} // namespace pooltidy
