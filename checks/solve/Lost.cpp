//===- Lost.cpp - Calls and fields of objects that were lost track of -----===//
//
// Where a pointer is unknown, the survey says what a call through it may run,
// and the world what its fields hold elsewhere. Either is used in a task only
// if it leaves no choice. Anything else is a gap, which leaves sites undecided.
//
//===----------------------------------------------------------------------===//

#include "solve/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using pooltidy::facts::Callee;

namespace pooltidy {

const Frame &Interpreter::userFrame() const {
  const Frame *Written = F;
  while (Written->Code->IsModel && Written->Caller)
    Written = Written->Caller;
  return *Written;
}

void Interpreter::addGap(Gap::Cause Why, const Function *Named,
                         ArrayRef<Function *> Targets) {
  trace("loses " + (Named ? Named->Name : "a callable"), {});
  Self.Gaps.push_back(
      {event(), Why, Named, SmallVector<Function *, 1>(Targets)});
}

void Interpreter::cut(const Bound &Hit, Function *Target) {
  if (Target && !(W.Asked.matters(*Target) && needs(*Target)))
    return;
  addGap(Gap::CutShort, Target, ArrayRef(&Target, Target != nullptr));
  Self.Gaps.back().Hit = &Hit;
}

/// The one number, or the one address besides null, that any of \p Cells is
/// ever given.
static Term commonValue(World &W, ArrayRef<Cell *> Cells) {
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
    if (Each->Initial || !Each->Log)
      Add(Each->Initial              ? Each->Initial.Known
          : Each->Root->StartsAsZero ? W.Make.Zero
                                     : W.Make.unknown());
    if (Addresses.size() > 1 || (!IsPointer && (IsOpen || Numbers.size() > 1)))
      return nullptr;
    if (!Each->Log)
      continue;
    const Traffic &Log = W.trafficOf(*Each);
    for (const Write &Change : concat<const Write>(Log.Now, Log.Before))
      Add(Change.Step ? W.Make.unknown() : Change.Stored);
  }
  if (!Addresses.empty())
    return Addresses.size() == 1 ? *Addresses.begin() : nullptr;
  return Numbers.size() == 1 && !IsOpen ? *Numbers.begin() : nullptr;
}

/// Where the field \p Lost of an unknown object is, if all that have the field
/// are one object or agree on it.
Term Interpreter::findElsewhere(Cell &Lost) {
  const bool IsNamed = Lost.isNamedField();
  if (All.Options.Partial || (!IsNamed && !Lost.isCapture()))
    return Make.address(&Lost);
  const bool IsCarrier = W.Asked.isCarrier(Lost.Holds);
  if (IsNamed && IsCarrier)
    W.Asked.trackFromStart(Lost.Field);
  const bool IsTracked = IsNamed && W.Asked.isTracked(Lost.Field);
  const bool IsSwitch = Lost.Holds && Lost.Holds->isScalar() &&
                        (!IsNamed || !All.Map.Writes.changersOf(Lost.Field));
  if (!IsCarrier && !IsTracked && !IsSwitch)
    return Make.address(&Lost);
  const ArrayRef<Cell *> Peers = W.peersOf(Lost);
  // Only objects that lead to a site are sure to be made in view.
  if (Peers.empty() ||
      !(IsCarrier || IsTracked || W.Asked.isCarrier(Peers[0]->Parent->Holds)))
    return Make.address(&Lost);
  W.Steps += Peers.size() / 4;
  if (Peers.size() == 1 && (IsCarrier || IsTracked))
    return Make.address(Peers.front());
  if (Now.Memory.get(Lost.Id))
    return Make.address(&Lost);
  if (Term Common =
          hasOwnFields(Lost.Holds) ? nullptr : commonValue(W, Peers)) {
    setOwnValue(Lost, {Common}, Now);
    return Make.address(&Lost);
  }
  // Outside a task, to call each object's callback claims nothing about a pool.
  if (Self.On || !isCallable(Lost.Holds))
    return Make.address(&Lost);
  return Make.choice(to_vector<4>(
      map_range(Peers, [&](Cell *Each) { return Make.address(Each); })));
}

Cell &Interpreter::standIn(const void *For, Type *Class, Object::Storage Kind) {
  Cell &Made =
      W.object(For, Class ? static_cast<const void *>(Class) : &W, Class, Kind);
  Made.Root->IsStandIn = true;
  return Made;
}

/// Makes a call that may or may not happen here. In a task it gets a thread of
/// its own, so that its sites are reached and its waits are not the task's.
void Interpreter::guess(const Invocation &Made) {
  if (!W.claimGuess(*Made.Target))
    return;
  trace("guesses " + Made.Target->Name, Made.This);
  const SaveAndRestore Guessing(IsGuessing, true);
  if (Self.On)
    return startCallback(Made, Callbacks::Once);
  branch(Make.truth(unknown()), [&] { run(Made); }, [] {});
}

/// A library's caller may pass any implementation that the library ships.
Value Interpreter::callShipped(Function &Virtual, Cell &Receiver,
                               ArrayRef<Implementation> Left, Value Result,
                               Arguments Given) {
  if (Left.empty())
    return skip(Virtual, Result, address(Receiver), Given);
  const auto [Class, Method] = Left.front();
  Cell &Passed = standIn(&Receiver, Class, Object::External);
  Term IsThis = simplify(
      Make, Make.truth(Make.symbol(Node::External, &Passed, Terms::Chosen)),
      Now.Assumed);
  Value Picked, Other;
  branch(
      IsThis,
      [&] {
        constructExternal(Passed, Class, false);
        Picked = call(*Method, Result, address(Passed), Given);
      },
      [&] {
        Other =
            callShipped(Virtual, Receiver, Left.drop_front(), Result, Given);
      });
  return join(IsThis, Picked, Other);
}

Value Interpreter::callUnknownObject(Function &Virtual, Cell &Receiver,
                                     Value Result, Arguments Given) {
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
    if (Matters && needs(*Each.Method)) {
      Wanted.push_back(Each);
      Mattering.push_back(Each.Method);
    }
  }
  if (!All.Options.Partial && Possible.size() == 1 &&
      !Virtual.is(Callee::System) && !IsCallers)
    return call(*Methods.front(), Result,
                address(standIn(&Receiver, Possible[0].Class, Object::Opaque)),
                Given);
  noteUnseen(Methods);
  if (!All.Options.Partial && IsCallers) {
    // What a decorator passes the call on to is tried without the decorator.
    for (const Frame *Outer = F; Outer; Outer = Outer->Caller)
      if (is_contained(Methods, Outer->Code))
        Wanted.clear();
    return callShipped(Virtual, Receiver, Wanted, Result, Given);
  }
  if (!Mattering.empty())
    addGap(Gap::UnknownObject, &Virtual, Mattering);
  for (const auto [Class, Method] : Wanted)
    if (!All.Options.Partial && W.wasMade(Class))
      guess({.Target = Method,
             .This = address(standIn(&Receiver, Class, Object::Opaque)),
             .Given = to_vector<4>(Given)});
  return skip(Virtual, Result, address(Receiver), Given);
}

Value Interpreter::callUnknownCallable(Value Callable, Arguments Given) {
  const Frame &Caller = userFrame();
  if (!Caller.At || Caller.Code->IsModel || Callable.Known == Make.Zero ||
      !Now.IsLive)
    return {unknown()};
  const auto &Indirect = All.Map.Callables.calls();
  const auto *Found = Indirect.find(Caller.At);
  if (Found == Indirect.end())
    return {unknown()};
  SmallVector<Function *, 4> Possible, Mattering;
  for (Function *Each : Found->second.Targets) {
    const bool Matters = W.Asked.matters(*Each);
    if (!Matters || W.IsLibrary || W.wasMade(Each))
      Possible.push_back(Each);
    if (Matters && needs(*Each) && is_contained(Possible, Each))
      Mattering.push_back(Each);
  }
  const auto InvocationOf = [&](Function *Target) {
    Invocation Made{.Target = Target};
    if (Target->is(Callee::Method))
      Made.This = address(standIn(&site(), Target->owner(), Object::Opaque));
    // What was bound to a function takes the place of its first arguments.
    if (Target->parameters().size() == Given.size())
      Made.Given.assign(Given.begin(), Given.end());
    return Made;
  };
  const bool IsCallers = Callable.Known->has(Node::HasExternal);
  if (!All.Options.Partial && Self.On && Now.Phase == State::Running &&
      Possible.size() == 1 && !IsCallers)
    return run(InvocationOf(Possible.front()));
  noteUnseen(Possible);
  if (!Mattering.empty())
    addGap(Gap::UnknownCallable, nullptr, Mattering);
  for (Function *Each : Mattering)
    if (!All.Options.Partial && W.wasMade(Each))
      guess(InvocationOf(Each));
  return {unknown()};
}

} // namespace pooltidy
