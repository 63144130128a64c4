//===- Query.cpp - What one solution has to follow ------------------------===//

#include "solve/Query.h"

using namespace llvm;
using pooltidy::facts::Callee;
using pooltidy::facts::Passing;

namespace pooltidy {

/// The most instructions that are followed to their end for one result.
constexpr unsigned CostliestResult = 20'000;

Query::Query(const Survey &Whole, const Group &Asked,
             ArrayRef<CallGraph::Vertex> Declared)
    : Whole(Whole), ToSites(Asked.leads(Whole.Calls)), Core(ToSites),
      Needed(ToSites), Pursued(Whole.Calls, CallGraph::Calls),
      Changing(Whole.Calls.size()) {
  const CallGraph &Calls = Whole.Calls;
  for (const auto &[Tested, Of] : Asked.Awaited)
    if (!isTracked(Tested, Of))
      Tracked[Tested].push_back(Of);
  ToSites.add(Declared);
  Core = ToSites;
  Core.add(Whole.SignalUsers);
  Core.add(Asked.Waiters);
  for (const WaitSite &Each : Whole.Waits)
    if (Each.What == WaitSite::Blocks)
      for (const auto &[Tested, Of] : Each.Awaited)
        Core.add(Whole.writersOf(Tested, Of));
  // Any other method waits on the same things whatever its object is.
  CallGraph::Set Synchronises = ToSites.all();
  for (const CallGraph::Vertex Each :
       concat<const CallGraph::Vertex>(Whole.SignalUsers, Asked.Waiters))
    Synchronises.set(Each);
  const CallGraph::Set OnThreads =
      Calls.reachedFrom(Asked.Started, CallGraph::Hands);
  const auto AddIfOnThreads = [&](ArrayRef<CallGraph::Vertex> Users) {
    if (any_of(Users, [&](auto Each) { return OnThreads.test(Each); }))
      Core.add(Users);
  };
  AddIfOnThreads(Whole.ThreadStateUsers);
  for (const Global *Variable : Whole.TaskState)
    AddIfOnThreads(Whole.Writes.usersOf(*Variable));
  Needed = ToSites.through(CallGraph::Names);
  Core = Core.through(CallGraph::Calls);

  SmallVector<const Type *, 0> Classes;
  for (const CallGraph::Set Mattering = Core.all();
       const CallGraph::Vertex Each : Mattering.set_bits())
    if (const Function *Code = Calls.functionAt(Each);
        Code && Code->owner() && Code->is(Callee::Method) &&
        (Synchronises.test(Each) || Code->is(Callee::Virtual) ||
         isCallable(Code->owner())))
      Classes.push_back(Code->owner());
  while (!Classes.empty())
    if (const Type *Next = Classes.pop_back_val();
        !Next->has(facts::Type::Sealed) &&
        Carriers.try_emplace(Next, true).second)
      append_range(Classes, Next->bases());
}

bool Query::leadsToCarrier(const Type *Of,
                           SmallPtrSetImpl<const Type *> &Seen) const {
  if (!Of || !Seen.insert(Of).second)
    return false;
  if (const auto Known = Carriers.find(Of); Known != Carriers.end())
    return Known->second;
  const bool IsErased = Of->IsCallable && !hasOwnFields(Of);
  if (IsErased || Whole.ConcurrentClasses.contains(Of->Name))
    return true;
  const auto Leads = [&](const Type *Part) {
    return leadsToCarrier(Part, Seen);
  };
  if (!hasOwnFields(Of) &&
      (Leads(Of->element()) || any_of(Of->arguments(), Leads)))
    return true;
  return any_of(Of->bases(), Leads) || any_of(Of->fields(), [&](Field Each) {
           const Type *Held = innermost(Each.Holds);
           if (!isCallable(Held) || hasOwnFields(Held))
             return Leads(Each.Holds);
           return any_of(Whole.Callables.heldIn(*Of, Each),
                         [&](const Function *Code) { return matters(*Code); });
         });
}

bool Query::isCarrier(const Type *Of) const {
  if (!Of)
    return false;
  if (const auto Known = Carriers.find(Of); Known != Carriers.end())
    return Known->second;
  SmallPtrSet<const Type *, 16> Seen;
  if (leadsToCarrier(Of, Seen))
    return Carriers[Of] = true;
  for (const Type *Each : Seen)
    Carriers[Each] = false;
  return false;
}

bool Query::wires(const Function &Code) const {
  const auto [Known, IsNew] = Wiring.try_emplace(&Code);
  if (!IsNew)
    return Known->second;
  const auto IsOutput = [&](Parameter Given) {
    const Type *Place = Given.How == Passing::Value && Given.Of
                            ? Given.Of->element()
                            : Given.Of;
    return (Given.How == Passing::Reference || Given.How == Passing::Value) &&
           !hasOwnFields(Place) && !isCallable(Place) && isCarrier(Place);
  };
  return Known->second =
             (Code.is(Callee::Constructor) && isCarrier(Code.owner())) ||
             isCarrier(Code.result().Of) ||
             (Code.is(Callee::Constructor) && Code.takesCallable()) ||
             any_of(Code.parameters(), IsOutput);
}

void Query::need(ArrayRef<CallGraph::Vertex> Functions) {
  Needed.add(Functions);
  Generation += !Functions.empty();
}

bool Query::isTracked(Region Place, Base Of) const {
  const auto Known = Tracked.find(Place);
  // A local is written only through pointers, as any other object may be.
  return Known != Tracked.end() && any_of(Known->second, [&](Base Each) {
           return Each == Of || Each == Base{} || Of.What == Base::Local;
         });
}

void Query::track(Region Place, Base Of) {
  if (isTracked(Place, Of))
    return;
  Tracked[Place].push_back(Of);
  const Writers Found = Whole.writersOf(Place, Of);
  Needed.add(Found);
  Generation += !Found.Shared.empty() || !Found.Relaying.empty();
  for (const CallGraph::Vertex Each : Whole.Writes.writersOf(Place))
    if (is_contained(Found.Shared, Each) || is_contained(Found.Relaying, Each))
      Changing.set(Each);
}

void Query::trackFromStart(Region Place) {
  track(Place, {});
  if (TrackedFromStart.insert(Place).second)
    need(Whole.Writes.initialisersOf(Place));
}

void Query::trackThreadLocal(const Global *Variable) {
  if (ThreadLocals.insert(Variable).second)
    need(Variable ? Whole.Writes.usersOf(*Variable)
                  : ArrayRef(Whole.ThreadStateUsers));
}

void Query::trackLocks(Region Place) {
  if (!Mutexes.insert(Place).second)
    return;
  ++Generation;
  Core.add(Whole.Writes.writersOf(Place));
}

void Query::trackSignals() {
  if (!std::exchange(TracksSignals, true))
    need(Whole.SignalUsers);
}

void Query::pursue(const Function &Code) {
  Generation += !isPursued(Code);
  Pursued.add(Whole.Calls[Code]);
}

void Query::follow(const Function &Code) {
  const CallGraph &Calls = Whole.Calls;
  if (needs(Code) || !Calls[Code])
    return;
  ++Generation;
  Needed.addAlone(Calls[Code]);
  if (Calls.costOf(Code) > CostliestResult)
    return;
  for (const auto [Callee, How] : Calls.callees(Calls[Code]))
    if (const Function *Inner = Calls.functionAt(Callee);
        Inner && How == CallGraph::Calls &&
        Calls.costOf(*Inner) < Calls.costOf(Code))
      follow(*Inner);
}

} // namespace pooltidy
