//===- Following.cpp - Which calls are entered ----------------------------===//
//
// One rule: a call is entered if it is cheap or the query needs it, unless it
// would only repeat an earlier one.
//
//===----------------------------------------------------------------------===//

#include "solve/Exploration.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using pooltidy::facts::Callee;
using pooltidy::facts::Op;
using pooltidy::facts::Passing;

namespace pooltidy {

/// If the instruction in hand is a wait in a task, has all that can end it
/// followed from now on.
void Following::trackAwaited() {
  if (const WaitSite *Surveyed =
          T.IsInTask ? All.WaitAt.lookup(F->At) : nullptr)
    for (const auto &[Tested, Of] : Surveyed->Awaited)
      W.Asked.track(Tested, Of);
}

void Following::calls(const Instruction &Step, const Function *Named) {
  trackAwaited();
  if (const auto Submit = W.SubmitsReached.find(&Step);
      Submit != W.SubmitsReached.end() && !isFetching(Now))
    Submit->second = W.Pass;
  if (Step.Code == Op::CallPointer || Step.Flags & Instruction::Virtual ||
      (Named && Named->Model && isCallable(Named->owner()) &&
       Named->Name.ends_with("operator()")))
    noteDispatch(Step);
}

void Following::noteDispatch(const Instruction &Step) {
  W.Dispatched.insert({&Step, F->Code});
  // A worker's own call of its item is what its tasks make, and so is that of a
  // task's wrapper that no task was seen to run.
  const bool IsStrayWrapper = T.IsGuessing && E.UserDepth == 0;
  if (!Self.On && (IsStrayWrapper ||
                   (Self.What == Activation::Thread && Now.Stamps[TookAt])))
    return;
  if (const Queue *&Only =
          W.DispatchedOn.try_emplace(&Step, Self.On).first->second;
      Only != Self.On)
    Only = nullptr;
  if (Self.On && !W.LeftOut.empty())
    R.Unknowns.callLeftOut(Step);
}

void Following::reads(Cell &Place, Value &Found) {
  if ((Found.Known == Make.Zero || Found.Known == Make.One) &&
      (Place.isNamedField() || Place.Root->Variable))
    Consulted.push_back(&Place);
}

void Following::willWrite(Cell &Place, Value &Given, Term Step) {
  if (Given.Known->is(Node::Function) && Place.Root->Maker &&
      W.Asked.leadsToSite(*Given.Known->function()) &&
      Place.Root->Birth < userFrame().Began)
    RegisteredAt = W.tick();
  if (Step || !Given.Known->has(Node::HasAddress) ||
      Given.Known->is(Node::Function))
    return;
  const Cell *Only =
      Given.Known->is(Node::Address) ? Given.Known->cell() : nullptr;
  if (W.Asked.isCarrier(Only && Only->Holds ? Only->Holds : Place.Holds))
    WiredAt = W.tick();
}

void Following::wrote(Cell &Place, Value, Term Step, Term) {
  const bool IsTracked = Place.isNamedField()
                             ? W.Asked.isTracked(Place.Field, baseOf(Place))
                             : Place.Root->Variable != nullptr;
  if (Step && (IsTracked || !Place.isNamedField()))
    CountedAt = W.tick();
  else if (IsTracked)
    Consulted.push_back(&Place);
}

/// The most instructions of a function that may only join what was started.
constexpr unsigned Joins = 2'048;
/// A function with fewer is always entered.
constexpr unsigned Trivial = 24;

/// Whether its caller gets more from \p Target than what it writes, and than
/// the stream or the builder that it was given.
bool Following::hasResult(const Function &Target) {
  const auto [Of, How] = Target.result();
  return Target.is(Callee::Constructor | Callee::Destructor) ||
         (How != Passing::None &&
          !(How == Passing::Reference && hasOwnFields(Of) &&
            (Of == Target.owner() ||
             any_of(Target.parameters(),
                    [&](Parameter Each) { return Each.Of == Of; }))));
}

/// What a call only writes can be had later, by tracking it. A result cannot.
bool Following::isCheap(const Function &Target) const {
  constexpr unsigned ForResult = 256, ForEffect = 64, Often = 64;
  const unsigned Cost = All.Map.Calls.costOf(Target);
  if (Cost < Trivial || Cost >= ForResult)
    return Cost < Trivial;
  if (hasResult(Target))
    return true;
  const auto Before = W.Entered.find(&Target);
  return Cost < ForEffect &&
         (Before == W.Entered.end() || Before->second.Count < Often);
}

/// Whether the call is on the way from a queue to the call of its item.
bool Following::isItem(Value This, ArrayRef<Argument> Given) {
  const auto IsQueued = [&](Value Passed) {
    return Passed.mark() && roleOf(*Passed.mark()->Place).Work;
  };
  return IsQueued(This) || any_of(Given, [&](const Argument &Each) {
           return IsQueued(Each.Given);
         });
}

bool Following::isMeetingPlace(Value Passed) {
  return Passed && Passed.Known->is(Node::Address) &&
         roleOf(*Passed.Known->cell()).IsMeetingPlace;
}

/// Whether it leads to a thread-local that may pass data from task to task.
static bool isThreadState(Value Passed) {
  const Cell *Place = Passed && Passed.Known->is(Node::Address)
                          ? Passed.Known->cell()
                          : nullptr;
  return Place && Place->isThreadLocal() &&
         roleOf(Place->variable()).passesData();
}

static bool isClosure(const Type *Of) {
  return Of && Of->is(facts::TypeKind::Closure);
}

bool Following::needs(const Function &Target) const {
  return W.Asked.needs(Target) ||
         (T.IsInTask &&
          (W.Asked.matters(Target) || All.Map.mayUseThreadLocal(Target)));
}

bool Following::isWanted(const Function &Target, Value This,
                         Arguments Given) const {
  if (needs(Target) || W.Asked.wires(Target) || All.Map.wrapsPrimitive(Target))
    return true;
  // It may store a callback that matters, or call it.
  if (Target.takesCallable() && F->At &&
      any_of(All.Map.Callables.givenTo(*F->At),
             [&](const Function *Each) { return needs(*Each); }))
    return true;
  // A wait for what this thread has started says how much overlaps.
  if (!Self.Children.empty() && All.Map.mayWait(Target) &&
      (All.Map.Calls.costOf(Target) < Joins || isMeetingPlace(This) ||
       any_of(Given, [&](auto &Each) { return isMeetingPlace(Each.Given); })))
    return true;
  // It may reset what it is given, without naming the variable.
  if (Self.Parent && ((isThreadState(This) && !Target.is(Callee::Const)) ||
                      any_of(Given, [](const Argument &Each) {
                        return Each.How != Passing::ConstReference &&
                               isThreadState(Each.Given);
                      })))
    return true;
  // What a thread is started for, or a library is given to call.
  const Type *Class = Target.owner();
  if ((E.UserDepth == 0 && Self.Parent && !Target.takesCallable()) ||
      isClosure(Class))
    return true;
  // A scope guard is its closure.
  if (Class && Target.is(Callee::Destructor) &&
      any_of(Class->arguments(), isClosure))
    return true;
  // Stepping over a move would leave two owners of one lease.
  if (Class && Class->member(&facts::Type::MoveConstructor) == &Target &&
      Class->member(&facts::Type::Destructor))
    return true;
  return (Self.What == Activation::Thread || isFetching(Now)) &&
         isItem(This, Given);
}

/// What Thread::WorkInHand is inside \p Target.
const facts::Instruction *Following::workInHand(const Function &Target) const {
  const Flow &Callables = All.Map.Callables;
  if (T.WorkInHand)
    return is_contained(Callables.givenTo(*T.WorkInHand), &Target)
               ? nullptr
               : T.WorkInHand;
  const bool Gives =
      F->At && Target.takesCallable() && !F->Code->IsModel &&
      any_of(Callables.givenTo(*F->At), [&](const Function *Each) {
        return All.Map.mayWait(*Each) || All.Map.mayUseThreadLocal(*Each);
      });
  return Gives ? F->At : nullptr;
}

/// Whether another call comes after the one in hand whenever that returns.
static bool expectsReturn(const Frame &Caller) {
  const facts::Instruction *Top = Caller.Code->instructions().begin();
  for (const facts::Instruction *Inner = Caller.At; Inner > Top;) {
    const facts::Instruction &Outer = parentOf(*Inner);
    if (Outer.Code != Op::Block && Outer.Code != Op::Scope)
      return false;
    if (std::any_of(Inner + Inner->Size, &Outer + Outer.Size,
                    [](const auto &Step) { return Step.Code == Op::Call; }))
      return true;
    Inner = &Outer;
  }
  return false;
}

/// Nobody writes code after a call that always fails. If a root's call seems
/// to, one of its values is stale, and it is stepped over instead.
Value Following::enterSetUp(Function &Target, Value Result, Value This,
                            Arguments Given, function_ref<Value()> Enter) {
  State Before = Now;
  const Instruction *Call = F->At;
  const size_t Jumps = F->Jumps.size();
  const uint32_t Start = W.Clock;
  const Value Returned = Enter();
  if (Now.IsLive || RefusedAt <= Start || Call != F->At ||
      (!Self.Waits.empty() && Self.Waits.back().Time > Start) ||
      !expectsReturn(*F))
    return Returned;
  F->Jumps.erase(F->Jumps.begin() + std::ptrdiff_t(Jumps), F->Jumps.end());
  Now = std::move(Before);
  return R.Unseen.skip(Target, Result, This, Given);
}

Value Following::followOrSkip(Function &Target, Value Result, Value This,
                              Arguments Given) {
  if (any_of(All.Annotations.lookup(&Target), [](const Declaration &Given) {
        return Given.name() == "long_running";
      })) {
    Wait Made{event()};
    Made.What = Wait::Endless;
    T.Waiting.recordWait(std::move(Made));
  }
  // An item's own method may do its work without calling what it holds.
  if (isFetching(Now) && This.mark() && This.mark()->What == Trail::Pinned &&
      !Target.isGeneric() &&
      !Target.is(Callee::Constructor | Callee::Destructor) &&
      (All.Map.mayWait(Target) || All.Map.mayUseThreadLocal(Target)))
    T.Queuing.isQueuedWork(This, /*IsClosure=*/false);
  if (Target.is(Callee::Constructor) && !needs(Target) &&
      All.Map.Exceptions.contains(Target.owner()))
    return R.Unseen.skip(Target, Result, This, Given);
  const bool IsCheap = hasTime() && isCheap(Target);
  if (!Target.Body || !(IsCheap || isWanted(Target, This, Given)))
    return R.Unseen.skip(Target, Result, This, Given);
  if (!T.WorkInHand)
    HandedAtStep = W.Steps;
  const SaveAndRestore InHand(T.WorkInHand, workInHand(Target));
  const auto Enter = [&] {
    return IsCheap && !W.Asked.matters(Target) && !W.Asked.needs(Target)
               ? E.Calls.enter(Target, &Target, Result, This, Given)
               : enterUnlessRepeat(Target, Result, This, Given);
  };
  // A pool may refuse a size, and a task be refused its wait.
  const bool IsSetUp = !Self.Parent && F->At && !F->Code->IsModel &&
                       All.Map.Calls.costOf(Target) >= Trivial &&
                       !W.Asked.leadsToSite(Target);
  const Value Returned =
      IsSetUp ? enterSetUp(Target, Result, This, Given, Enter) : Enter();
  // A look-up that may give its default is a setting, however it reads one.
  if (const Value Default = Returned.Known->is(Node::Select) && Now.IsLive
                                ? R.Unseen.defaultOf(Target, Given)
                                : Value{};
      Default &&
      canBe(Returned.Known, [&](Term Case) { return Case == Default.Known; }))
    return {Make.setting(&site(), Default.Known), Default.From};
  return Returned;
}

} // namespace pooltidy
