//===- Lost.cpp - Calls and fields of objects that were lost track of -----===//
//
// Where a pointer is unknown, the survey says what a call through it may run,
// and the world what its fields hold elsewhere. Either is used in a task only
// if it leaves no choice. Anything else is a gap, which leaves sites undecided.
//
//===----------------------------------------------------------------------===//

#include "solve/Exploration.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using pooltidy::facts::Callee;

namespace pooltidy {

void Lost::addGap(Gap::Cause Why, const Function *Named,
                  ArrayRef<Function *> Targets) {
  E.trace("loses " + (Named ? Named->Name : "a callable"), {});
  Self.Gaps.push_back(
      {event(), Why, Named, SmallVector<Function *, 1>(Targets)});
}

void Lost::cut(const Bound &Hit, Function *Target) {
  if (Target && !(W.Asked.matters(*Target) && R.Choices.needs(*Target)))
    return;
  addGap(Gap::CutShort, Target, ArrayRef(&Target, Target != nullptr));
  Self.Gaps.back().Hit = &Hit;
}

/// The one number, or the one address besides null, that any of \p Cells is
/// ever given.
static Term commonValue(Search &W, ArrayRef<Cell *> Cells) {
  SmallPtrSet<Term, 4> Numbers, Addresses;
  bool IsOpen = false;
  const auto Add = [&](Term Stored) {
    forEachAlternative(W.Make.pointees(Stored), [&](Term Case) {
      IsOpen |= !Case->isConstant();
      if (Case->isConstant())
        (Case->is(Node::Integer) ? Numbers : Addresses).insert(Case);
    });
  };
  const Type *Of = Cells.front()->Holds;
  const bool IsPointer = !Of || !Of->is(facts::TypeKind::Scalar);
  for (Cell *Each : Cells) {
    if (Each->Initial || !roleOf(*Each).Log)
      Add(Each->Initial              ? Each->Initial.Known
          : Each->Root->StartsAsZero ? W.Make.Zero
                                     : W.Make.unknown());
    if (Addresses.size() > 1 || (!IsPointer && (IsOpen || Numbers.size() > 1)))
      return nullptr;
    if (!roleOf(*Each).Log)
      continue;
    const Traffic &Log = W.trafficOf(*Each);
    for (const Write &Change : concat<const Write>(Log.Now, Log.Before))
      Add(Change.Step ? W.Make.unknown() : Change.Stored);
  }
  if (!Addresses.empty())
    return Addresses.size() == 1 ? *Addresses.begin() : nullptr;
  return Numbers.size() == 1 && !IsOpen ? *Numbers.begin() : nullptr;
}

/// Where the field \p Part of an unknown object is, if all that have the field
/// are one object or agree on it.
Term Lost::findElsewhere(Cell &Part) {
  const bool IsNamed = Part.isNamedField();
  if (All.Options.Partial || (!IsNamed && !Part.isCapture()))
    return Make.address(&Part);
  const bool IsCarrier = W.Asked.isCarrier(Part.Holds);
  if (IsNamed && IsCarrier)
    W.Asked.trackFromStart(Part.Field);
  const bool IsTracked =
      IsNamed && W.Asked.isTracked(Part.Field, {Base::Local});
  const bool IsSwitch = Part.Holds && Part.Holds->isScalar() &&
                        (!IsNamed || !All.Map.Writes.changersOf(Part.Field));
  if (!IsCarrier && !IsTracked && !IsSwitch)
    return Make.address(&Part);
  const ArrayRef<Cell *> Peers = W.peersOf(Part);
  // Only objects that lead to a site are sure to be made in view.
  if (Peers.empty() ||
      !(IsCarrier || IsTracked || W.Asked.isCarrier(Peers[0]->Parent->Holds)))
    return Make.address(&Part);
  W.Steps += Peers.size() / 4;
  // A task's own variable is seen only by what the task starts.
  const Object &Only = *Peers.front()->Root;
  if (Peers.size() == 1 && Only.Kind == Object::Automatic && Only.Maker &&
      Only.Maker->On && Only.Maker != &Self && !Self.descendsFrom(Only.Maker))
    return Make.address(&Part);
  if (Peers.size() == 1 && (IsCarrier || IsTracked))
    return Make.address(Peers.front());
  if (Now.Memory.get(Part.Id))
    return Make.address(&Part);
  if (Term Common =
          hasOwnFields(Part.Holds) ? nullptr : commonValue(W, Peers)) {
    E.Memory.setOwnValue(Part, {Common}, Now);
    return Make.address(&Part);
  }
  // Outside a task, to call each object's callback claims nothing about a pool.
  if (Self.On || !isCallable(Part.Holds))
    return Make.address(&Part);
  return Make.choice(to_vector<4>(
      map_range(Peers, [&](Cell *Each) { return Make.address(Each); })));
}

void Lost::mayRun(const Invocation &Made) {
  E.Branches.branch(
      Make.truth(unknown()), [&] { E.Callables.run(Made); }, [] {});
}

/// Makes a call that may or may not happen here. In a task it gets a thread of
/// its own, so that its sites are reached and its waits are not the task's.
void Lost::guess(const Invocation &Made) {
  if (!W.claimGuess(*Made.Target))
    return;
  E.trace("guesses " + Made.Target->Name, Made.This);
  const SaveAndRestore Guessing(T.IsGuessing, true);
  if (Self.On)
    return T.Starting.startCallback(Made, Starts::Callbacks::Once);
  mayRun(Made);
}

/// Whether \p Target, if it is ever called, is called from here and in a task
/// of this very pool.
bool Lost::canOnlyRunHere(const Function &Target) const {
  const CallGraph &Calls = All.Map.Calls;
  const Frame &Caller = userFrame();
  if (!Self.On || isFetching(Now) || All.Options.Partial ||
      W.DispatchedOn.lookup_or(Caller.At, Self.On) != Self.On ||
      W.WasDispatchedOn.lookup_or(Caller.At, Self.On) != Self.On)
    return false;
  return Calls.isCalledOnlyBy(Target, *Caller.Code) &&
         all_of(Calls.callers(Calls[*Caller.Code]),
                [&](CallGraph::Edge Each) {
                  return Each.How != CallGraph::Calls ||
                         W.Entered.contains(Calls.functionAt(Each.Other));
                }) &&
         none_of(W.Queues, [&](const Queue &Other) {
           return &Other != Self.On && kindOf(&Other) == kindOf(Self.On) &&
                  !Other.Tasks.empty();
         });
}

void Lost::attempt(const Invocation &Made) {
  if (canOnlyRunHere(*Made.Target))
    mayRun(Made);
  else
    guess(Made);
}

/// A library's caller may pass any implementation that the library ships.
Value Lost::callShipped(Function &Virtual, Cell &Receiver,
                        ArrayRef<Implementation> Left, Value Result,
                        Arguments Given) {
  if (Left.empty())
    return R.Unseen.skip(Virtual, Result, address(Receiver), Given);
  const auto [Class, Method] = Left.front();
  Cell &Passed = W.standIn(&Receiver, Class, Object::External);
  Term IsThis = simplify(
      Make, Make.truth(Make.symbol(Node::External, &Passed, Node::Chosen)),
      Now.Assumed);
  Value Picked, Other;
  E.Branches.branch(
      IsThis,
      [&] {
        constructExternal(Passed, Class, false);
        Picked = E.Calls.call(*Method, Result, address(Passed), Given);
      },
      [&] {
        Other =
            callShipped(Virtual, Receiver, Left.drop_front(), Result, Given);
      });
  return E.Branches.join(IsThis, Picked, Other);
}

Value Lost::callUnknownObject(Function &Virtual, Cell &Receiver, Value Result,
                              Arguments Given) {
  const bool IsCallers = W.IsLibrary && Receiver.Root->Kind == Object::External;
  SmallVector<Implementation, 4> Possible, Wanted;
  SmallVector<Function *, 4> Methods, Mattering;
  const auto Implementations = All.Map.Hierarchy.implementations(Virtual);
  // A class that matters is seen being made, unless the trail was lost sooner.
  const bool KnowsMade =
      !W.IsLibrary && any_of(Implementations, [&](Implementation Each) {
        return W.Asked.matters(*Each.Method) && W.wasMade(Each.Class);
      });
  for (const Implementation Each : Implementations) {
    const bool Matters = W.Asked.matters(*Each.Method);
    if (is_contained(Methods, Each.Method) ||
        (Matters && KnowsMade && !W.wasMade(Each.Class)))
      continue;
    Possible.push_back(Each);
    Methods.push_back(Each.Method);
    if (Matters && R.Choices.needs(*Each.Method)) {
      Wanted.push_back(Each);
      Mattering.push_back(Each.Method);
    }
  }
  if (!All.Options.Partial && Possible.size() == 1 &&
      !Virtual.is(Callee::System) && !IsCallers)
    return E.Calls.call(
        *Methods.front(), Result,
        address(W.standIn(&Receiver, Possible[0].Class, Object::Opaque)),
        Given);
  R.Unseen.noteUnseen(Methods);
  if (!All.Options.Partial && IsCallers) {
    // What a decorator passes the call on to is tried without the decorator.
    for (const Frame *Outer = F; Outer; Outer = Outer->Caller)
      if (is_contained(Methods, Outer->Code))
        Wanted.clear();
    return callShipped(Virtual, Receiver, Wanted, Result, Given);
  }
  erase_if(Mattering, [&](const Function *Each) {
    return W.wasMade(Each->owner()) && canOnlyRunHere(*Each);
  });
  if (!Mattering.empty())
    addGap(Gap::UnknownObject, &Virtual, Mattering);
  for (const auto [Class, Method] : Wanted)
    if (!All.Options.Partial && W.wasMade(Class))
      attempt({.Target = Method,
               .This = address(W.standIn(&Receiver, Class, Object::Opaque)),
               .Given = to_vector<4>(Given)});
  return R.Unseen.skip(Virtual, Result, address(Receiver), Given);
}

Invocation Lost::invocationOf(Function &Target, Arguments Given) {
  Invocation Made{.Target = &Target};
  if (Target.is(Callee::Method))
    Made.This = address(W.standIn(&site(), Target.owner(), Object::Opaque));
  // What was bound to a function takes the place of its first arguments.
  if (Target.parameters().size() == Given.size())
    Made.Given.assign(Given.begin(), Given.end());
  return Made;
}

/// A table of handlers has only those whose registration was followed. The rest
/// are run here too, if there is nowhere else that they can be.
void Lost::callLeftOut(const Instruction &Call) {
  for (Function *Each : All.Map.Calls.targetsOf(*F->Code, Call))
    if (W.LeftOut.contains(Each) && !W.Entered.lookup(Each).IsInTask &&
        !F->Code->IsModel && canOnlyRunHere(*Each))
      mayRun(invocationOf(*Each, {}));
}

Value Lost::callUnknownCallable(Value Callable, Arguments Given) {
  const Frame &Caller = userFrame();
  if (!Caller.At || Caller.Code->IsModel || Callable.Known == Make.Zero ||
      !Now.IsLive)
    return {unknown()};
  for (const Argument &Each : Given)
    E.use(Each.How == facts::Passing::Value ? Each.Given
                                            : E.Memory.ownValueAt(Each.Given));
  const auto &Indirect = All.Map.Callables.calls();
  const auto *Found = Indirect.find(Caller.At);
  if (Found == Indirect.end())
    return {unknown()};
  SmallVector<Function *, 4> Possible, Mattering;
  for (Function *Each : Found->second.Targets) {
    const bool Matters = W.Asked.matters(*Each);
    if (!Matters || W.IsLibrary || W.wasMade(Each))
      Possible.push_back(Each);
    if (Matters && R.Choices.needs(*Each) && is_contained(Possible, Each))
      Mattering.push_back(Each);
  }

  const bool IsCallers = Callable.Known->has(Node::HasExternal);
  if (!All.Options.Partial && Self.On && !isFetching(Now) &&
      Possible.size() == 1 && !IsCallers)
    return E.Callables.run(invocationOf(*Possible.front(), Given));
  R.Unseen.noteUnseen(Possible);
  SmallVector<Function *, 4> Unsure(Mattering);
  erase_if(Unsure, [&](const Function *Each) {
    return W.wasMade(Each) && canOnlyRunHere(*Each);
  });
  if (!Unsure.empty())
    addGap(Gap::UnknownCallable, nullptr, Unsure);
  for (Function *Each : Mattering)
    if (!All.Options.Partial && W.wasMade(Each))
      attempt(invocationOf(*Each, Given));
  return {unknown()};
}

/// An object from outside the program was still made by a constructor of ours.
void Lost::constructExternal(Cell &Place, Type *Class, bool Always) {
  Function *Constructor =
      Class ? All.Map.Hierarchy.constructorOf(*Class) : nullptr;
  if (!Constructor || Place.Parent || Place.Root->Variable ||
      (!Always && !W.Asked.isCarrier(Class)))
    return;
  E.Variables.initialise(Place, [&] {
    W.setType(Place, Class);
    const size_t Started = Self.Children.size();
    const auto Call = [&](Function &Method) {
      E.Calls.call(Method, {}, address(Place),
                   E.Calls.unknownArguments(Method, Object::External));
    };
    Call(*Constructor);
    // Whoever passes a pool has started it.
    for (Function *Each : W.SetUp)
      if (!Always && Self.Children.size() == Started &&
          Each->owner() == Class && Each->is(Callee::Method) &&
          !Each->is(Callee::Constructor) && !Each->isGeneric())
        Call(*Each);
  });
}

} // namespace pooltidy
