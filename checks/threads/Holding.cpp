//===- Holding.cpp - The locks and leases that a thread holds -------------===//

#include "threads/Thread.h"

using namespace llvm;

namespace pooltidy {

/// Readers are counted apart, since they do not keep each other out.
Cell &Holding::countedFor(Cell &Mutex, unsigned Options) {
  Cell &Counted = Options & models::Shared
                      ? W.object(&Mutex, Key::Readers, nullptr, Object::Static)
                      : Mutex;
  W.learn(Counted).IsMutex = true;
  return Counted;
}

void Holding::lock(Value Pointer, unsigned Options) {
  if (!(Options & models::Shared))
    setLocksHeld(Now, locksHeld(Now) + 1);
  Now.Stamps[LockedAt] = Make.count();
  Cell *Mutex = E.Memory.onlyTarget(Pointer);
  if (!Mutex)
    Unidentified.insert(Pointer.Known);
  if (!Mutex || !Now.IsLive)
    return;
  Cell &Counted = countedFor(*Mutex, Options);
  // A class of the user's may be recursive inside, and an empty one is no lock.
  const bool IsUsers = hasOwnFields(Mutex->Holds);
  const bool IsTried =
      Options & models::Tries || (IsUsers && Mutex->Holds->fields().empty() &&
                                  Mutex->Holds->bases().empty());
  W.learn(Counted).IsQueuedFor |= !IsTried;
  T.Waiting.count(Counted, Make.integer(-1), Now);
  if (isFetching(Now))
    return;
  Self.Locks.push_back({event(), Mutex, &Counted,
                        IsUsers || Options & models::Recursive, IsTried});
  if (roleOf(*Mutex).IsHeldLong && Self.On)
    T.ObservedAt = W.tick();
}

void Holding::unlock(Value Pointer, unsigned Options) {
  if (!(Options & models::Shared))
    setLocksHeld(Now, std::max(locksHeld(Now), 1U) - 1);
  Now.Stamps[LockedAt] = Make.count();
  Cell *Mutex = E.Memory.onlyTarget(Pointer);
  Cell *Counted = Mutex ? &countedFor(*Mutex, Options) : nullptr;
  if (Counted ? W.tallyIn(Now.PerThread, *Counted) == Make.Zero
              : !Unidentified.contains(Pointer.Known))
    Self.StrayUnlocks.push_back(W.tick());
  if (Counted)
    T.Waiting.count(*Counted, Make.One, Now);
}

void Holding::takeSpinLock(Cell &Flag, State &Exit) {
  W.learn(Flag).IsMutex = W.learn(Flag).IsQueuedFor = true;
  T.Waiting.count(Flag, Make.integer(-1), Exit);
  setLocksHeld(Exit, locksHeld(Exit) + 1);
  Self.Locks.push_back({{&site(), W.tick(), Exit.Assumed}, &Flag, &Flag});
}

void Holding::acquire(const Cell &Count, const Store &Held) {
  Acquired.try_emplace(&Count, W.tallyIn(Held, Count));
  AcquiredAt = W.tick();
}

bool Holding::holdsLease() const {
  if (Acquired.empty())
    return false;
  // What an entry point keeps may be its result, unless a library calls it.
  const bool IsJob = Self.Parent || Self.From == Activation::Unseen ||
                     All.Map.Hierarchy.servesLibrary(*Self.Entry);
  return IsJob && any_of(Acquired, [&](const auto &Each) {
           return W.tallyIn(Now.PerThread, *Each.first) != Each.second;
         });
}

void Holding::noteIfHandedOver(Value Given) {
  if ((Given.Known->has(Node::HasAddress) || Given.mark()) && holdsLease() &&
      !E.Initialising)
    Self.HandOvers.push_back(event());
}

void Holding::wrote(Cell &Place, Value Given, Term Step, Term) {
  if (const Role &Is = roleOf(Place);
      Is.IsMutex && Given.Known == Is.Free &&
      W.tallyIn(Now.PerThread, Place) != Make.Zero) {
    T.Waiting.count(Place, Make.One, Now);
    setLocksHeld(Now, std::max(locksHeld(Now), 1U) - 1);
  }
  if (!Step && Place.Root->Maker != &Self)
    noteIfHandedOver(Given);
}

/// A connection in a pool is not null, whoever made it, and though another
/// thread has moved it out of the same place.
void Holding::reads(Cell &Place, Value &Found) {
  Cell *Pool = Place.Parent ? nullptr : Place.Root->Container;
  if (!Pool || Pool->Extent || Found.Known->is(Node::Address) ||
      !isPointer(Place.Holds) || isCallable(Place.Holds) ||
      !roleOf(W.child(*Pool, W.Elements)).HoldsNoWork ||
      !roleOf(W.child(*Pool, W.Size)).IsWatched)
    return;
  SmallVector<Term, 4> Objects;
  forEachAlternative(Make.pointees(Found.Known), [&](Term Case) {
    if (Case->is(Node::Address))
      Objects.push_back(Case);
  });
  Found.Known = Objects.empty()
                    ? Make.address(&W.standIn(Pool, nullptr, Object::Opaque))
                    : Make.choice(Objects);
}

void Holding::inserted(Cell &Elements, Cell &Added) {
  if (Elements.Root->Maker != &Self)
    noteIfHandedOver(address(Added));
}

void Holding::tests(Value Tested) {
  // Whether there is a connection at all is no choice of the user's.
  if (F->Code->IsModel ||
      (Tested.mark() && Tested.mark()->What == Trail::Taken) || !holdsLease())
    return;
  if (Term Test = here(Make.truth(Make.settle(Tested.Known)));
      !Test->isConstant()) {
    Self.Choices.push_back({event(), Test, Now.PerThread});
    Choosers.insert(F->Entry);
  }
}

/// A function that both takes a lease and expects a failure has to return it
/// either way.
void Holding::mayThrowTo(const Frame &Catches, Term Fails) {
  const auto IsLaterCall = [&](const Frame *Each) {
    while (Each != &Catches && Each->Caller != &Catches)
      Each = Each->Caller;
    return Each == &Catches || Each->Began > AcquiredAt;
  };
  if (!holdsLease() || AcquiredAt < Catches.Began || !IsLaterCall(F))
    return;
  Self.Choices.push_back({event(), Fails, Now.PerThread});
  Choosers.insert(Catches.Entry);
}

/// What a whole task holds can be too intricate to tell, and one call's is not.
void Holding::returns() {
  if (!Now.IsLive || !Choosers.erase(F->Entry))
    return;
  if (AcquiredAt > F->Began)
    Self.LeaseScopes.push_back(
        {{F->Entry, W.tick(), Now.Assumed}, Now.PerThread});
  // The caller may be the one that took the lease, or that drops it.
  if (F->Caller)
    Choosers.insert(F->Caller->Entry);
}

/// A loader that throws on sizes that do not fit has shown that they do.
void Holding::refuses() {
  if (!Now.Assumed || Now.Assumed == F->AssumedOnEntry)
    return;
  Term Needed = Make.negate(Now.Assumed->Fact);
  for (Term Fact : Needed->is(Node::And) ? Needed->Operands : ArrayRef(Needed))
    if (Term Test = withoutNot(Fact);
        Test->is(Node::IsNegative) &&
        !Test->has(Node::HasShared | Node::HasCarried) &&
        (*Test)[0]->Operands.size() > 1)
      W.Demanded.insert(Fact);
}

/// Has the thread take and give back what it takes to get \p From one state
/// \p To another.
void Holding::addTallies(const Store &From, const Store &To) {
  From.compare(To, UINT32_MAX, [&](uint32_t Id, Value, Value) {
    if (Cell *Counted = W.cell(Id).IsTally ? W.cell(Id).Parent : nullptr)
      T.Waiting.count(
          *Counted,
          Make.subtract(W.tallyIn(To, *Counted), W.tallyIn(From, *Counted)),
          Now);
  });
}

/// What a coroutine holds goes with it from thread to thread.
void Holding::suspends(Cell &Point) {
  const Suspension Made{event(), Now.PerThread, F->Began, &Self};
  const Store Before = HeldBefore.lookup(F);
  W.SuspensionAt[&Point] = {Made, Before};
  Self.Suspensions.push_back(Made);
  addTallies(Made.PerThread, Before);
  T.ObservedAt = W.tick();
}

void Holding::resumes(Cell *Point) {
  HeldBefore[F] = Now.PerThread;
  if (!Point)
    return;
  const auto [From, Before] = W.SuspensionAt.lookup(Point);
  addTallies(Before, From.PerThread);
  if (From.By != &Self)
    Self.Resumptions.push_back({From, W.tick(), F->Entry});
}

void Holding::suspend() {
  if (!Now.IsLive)
    return;
  Self.Suspensions.push_back({event(), Now.PerThread, 0, &Self});
  Self.Resumptions.push_back({Self.Suspensions.back(), W.tick(), Self.Start});
  T.ObservedAt = Now.Stamps[HelpedAt] = W.tick();
}

} // namespace pooltidy
