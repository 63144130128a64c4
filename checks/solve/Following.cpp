//===- Following.cpp - Which calls are worth the steps --------------------===//
//
// The call graph says which calls could matter. Following one a few times shows
// whether it does: logging and parsing lie near locks and waits too.
//
//===----------------------------------------------------------------------===//

#include "solve/Interpreter.h"

using namespace llvm;
using pooltidy::facts::Callee;

namespace pooltidy {

/// In a large program, how many calls deep a thread, a wait or a signal may lie
/// below a task, main or anything else, and a thread-local below a call.
constexpr unsigned TaskReach = 16, MainReach = 12, OtherReach = 8,
                   ThreadLocalReach = 4;
/// The same for a factory of something that waits or signals.
constexpr unsigned WiringReach = 3;
/// A call is idle once this many in a row had no effect and led nowhere new.
constexpr unsigned TrialVisits = 4;
/// How often one activation follows a costly function that is not idle.
constexpr unsigned MostVisitsIfSmall = 256, MostVisits = 16,
                   MostVisitsInLibrary = 4;

static bool isCheap(const Function &Target, const CallGraph::Summary &Known) {
  return Known.Cost <= (Known.isRelevant() || Target.is(Callee::Constructor)
                            ? CallGraph::Cheap
                            : CallGraph::Trivial);
}

/// Stepping over one would leave two owners of one lease.
static bool isOwningMove(const Function &Target) {
  const Type *Class = Target.owner();
  return Class && Class->member(&facts::Type::MoveConstructor) == &Target &&
         Class->member(&facts::Type::Destructor);
}

/// What tells one kind of call to \p Target from another: the classes that its
/// virtual calls will meet, and whether a pooled task makes it.
uint64_t Interpreter::kindOfCall(Function &Target, Value This,
                                 Arguments Given) const {
  uint64_t Kind = mix(Self.On != nullptr, &Target);
  const auto Add = [&](Value Passed, const Type *Declared) {
    if (!Passed || !Passed.Known->is(Node::Address))
      return;
    const Type *Actual = Passed.Known->cell()->Holds;
    if (Actual && Actual != Declared && Actual->Facts->Overrides.Size)
      Kind = mix(Kind, Actual);
  };
  Add(This, Target.owner());
  for (const Argument &Each : Given)
    Add(Each.Given, Each.Of);
  // The highest keys are DenseMap's own.
  return Kind >> 1;
}

/// Whether it may make or connect things that wait or signal.
bool Interpreter::isWiring(Function &Target) const {
  const CallGraph::Summary &Known = All.Calls[Target];
  return Target.is(Callee::Constructor)
             ? Known.ToWiring != CallGraph::Far || Initialising
             : Known.ToWiring <= WiringReach;
}

/// What matters lies along a corridor of calls, which is wider for a task.
bool Interpreter::liesOnCorridor(Function &Target) const {
  const CallGraph::Summary &Known = All.Calls[Target];
  const bool IsTask = Self.What == Activation::Task;
  const unsigned Reach = IsTask ? TaskReach
                         : Self.Entry && Self.Entry->Name == "main"
                             ? MainReach
                             : OtherReach;
  const bool Wires =
      isWiring(Target) && (Initialising || F->Code->is(Callee::Constructor) ||
                           UserDepth + Known.ToWiring <= Reach);
  const bool StoresCallback =
      Target.takesCallable() && UserDepth <= 2 && Known.IsShort;
  return Wires || StoresCallback ||
         (Initialising ? 0 : UserDepth) + Known.Distance <= Reach ||
         Known.ToThreadLocal <= (IsTask ? ThreadLocalReach : 1);
}

bool Interpreter::isWorthFollowing(Function &Target, uint64_t Kind) {
  const CallGraph::Summary &Known = All.Calls[Target];
  const bool HasTime = W.Steps < LastStep;
  // Accessors are still followed for a while, so that an activation can end.
  constexpr uint64_t Grace = 5000;
  if ((isCheap(Target, Known) && W.Steps < LastStep + Grace) ||
      (HasTime && isOwningMove(Target)))
    return true;
  if (!Known.isRelevant() && Known.Cost == CallGraph::Huge && !W.IsSelective)
    return false;
  if (W.IsSelective && !liesOnCorridor(Target)) {
    const auto IsTooFar = [](unsigned Calls) {
      return Calls > TaskReach && Calls != CallGraph::Far;
    };
    if (Self.What == Activation::Task &&
        (IsTooFar(Known.ToBlock) || IsTooFar(Known.Distance)))
      noteLimit("a wait or a signal lay too many calls below a task to follow");
    return false;
  }

  // What wiring does shows only later, so each activation tries it afresh.
  const World::Record Seen = W.Records.lookup(Kind);
  if (W.isThrifty() && !Seen.HadEffect && !Target.takesCallable() &&
      Seen.IdleVisits >= TrialVisits &&
      (!isWiring(Target) || Visits.lookup(Kind) >= TrialVisits)) {
    All.LostTrack |= Known.isRelevant();
    return false;
  }

  // Following more of a pool's acquires than releases would unbalance them.
  const bool IsOperation = Seen.HadEffect && Known.Distance <= 2;
  const unsigned Most = !W.IsSelective || IsOperation ? MostVisitsIfSmall
                        : W.IsLibrary                 ? MostVisitsInLibrary
                                                      : MostVisits;
  if (HasTime && ++Visits[Kind] <= Most)
    return true;
  // Its callers are not idle merely because it was left out.
  ++W.Effects;
  if (HasTime ? Known.isRelevant() : !std::exchange(IsOutOfTime, true))
    noteLimit(HasTime ? "a function was called too often to follow every call"
                      : "a thread or task was too long to follow to its end");
  return false;
}

/// An object can have exponentially many parts, and no call among them.
bool Interpreter::hasTimeForPart() {
  constexpr uint64_t Grace = 100'000;
  if (++W.Steps < LastStep + Grace)
    return true;
  noteLimit("an object had too many parts to follow");
  Self.BlindAt.push_back(W.tick());
  return false;
}

Value Interpreter::followOrSkip(Function &Target, Value Result, Value This,
                                Arguments Given) {
  const uint64_t Kind = kindOfCall(Target, This, Given);
  if (!Target.Body || !isWorthFollowing(Target, Kind))
    return skip(Target, Result, This, Given);
  const uint64_t Effects = W.Effects, Kinds = W.KindsOfCall;
  const Value Returned = enter(Target, &Target, Result, This, Given);
  if (!isCheap(Target, All.Calls[Target])) {
    World::Record &Seen = W.Records[Kind];
    Seen.HadEffect |= W.Effects != Effects;
    const bool IsFirst = Seen.IdleVisits == 0;
    Seen.IdleVisits = W.KindsOfCall == Kinds ? Seen.IdleVisits + 1 : 1;
    W.KindsOfCall += IsFirst;
  }
  return Returned;
}

} // namespace pooltidy
