//===- Variables.cpp - Making objects, and starting statics ---------------===//

#include "interpret/Evaluator.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace pooltidy::interpret {

void clearInitial(Cell &Place) {
  Place.Initial = {};
  for (Cell *Child : Place.Children)
    clearInitial(*Child);
}

Cell &Variables::allocate(Key Which, Type *Holds, Object::Storage Kind) {
  const bool IsPerThread =
      E.Initialising && E.Initialising->isThreadLocal() && Kind == Object::Heap;
  Cell &Made = W.object(F->Where, Which, Holds, Kind);
  Object &Root = *Made.Root;
  Root.Kind = IsPerThread ? Object::ThreadLocal : Kind;
  Root.Holder = IsPerThread ? E.Initialising->Root : nullptr;
  Root.Birth = IsPerThread ? 0 : W.tick();
  Root.Made = F->Where;
  Root.Assumed = Now.Assumed;
  Root.Maker = E.Initialising ? nullptr : &Self;
  Root.IsMany = false;
  if (Holds && Made.Holds != Holds)
    W.setType(Made, Holds);
  clearInitial(Made);
  return Made;
}

Cell &Variables::local(facts::Index Slot) {
  if (!F->Locals[Slot]) {
    Module &Home = *F->Code->Home;
    const facts::Local &Declared =
        F->Code->Body->Locals.of(Home.Facts.Locals)[Slot];
    Cell &Made =
        allocate(&Declared, Home.type(Declared.Type), Object::Automatic);
    Made.Root->Name = Home.Facts.string(Declared.Name);
    E.Tell.declaresLocal(Made, Declared);
    F->Locals[Slot] = &Made;
    if (Made.Holds && Made.Holds->Facts->CallOperators.Size)
      for (const Function *Operator : Made.Holds->callOperators())
        E.Tell.makes(Operator);
  }
  return *F->Locals[Slot];
}

Cell &Variables::global(Global &Variable) {
  using facts::Global;
  const bool IsKnown = E.Ask.isInView(Variable);
  const Object::Storage Kind = Variable.is(Global::ThreadLocal)
                                   ? Object::ThreadLocal
                               : IsKnown ? Object::Static
                                         : Object::External;
  Cell &Place =
      W.object(&Variable, {}, Variable.Home->type(Variable.Facts->Type), Kind);
  if (!std::exchange(Place.Root->Variable, &Variable)) {
    Place.Root->Name = lastComponent(Variable.Name);
    Place.Root->StartsAsZero = IsKnown;
    E.Tell.declaresGlobal(Place);
  }
  Function *Start = Variable.Home->function(Variable.Facts->Initialiser);
  if (Start && Start->Body && Place.Root->InitialisedInPass != W.Pass &&
      (IsKnown || !Place.Holds || !Place.Holds->isScalar()))
    initialise(Place, [&] { E.Calls.enter(*Start, nullptr, {}, {}, {}); });
  return Place;
}

/// The context of the code that gives \p Place its value, outside all threads.
Context &Variables::contextOfStatic(Cell &Place) {
  Context &Own =
      W.context(W.Root, Context::Site, nullptr, nullptr, nullptr, &Place);
  Own.RunFrom =
      ShowsWayToStatics && !Place.isThreadLocal() ? F->Where : nullptr;
  return Own;
}

/// Runs a static's initialiser as if before any thread, so that all of them
/// see its effects, whichever gets here first.
void Variables::initialise(Cell &Place, Action Initialiser) {
  const bool IsFirst =
      std::exchange(Place.Root->InitialisedInPass, W.Pass) != W.Pass;
  if (!Now.IsLive ||
      !(Place.isThreadLocal() ? InitialisedHere.insert(&Place).second
                              : IsFirst))
    return;
  State Before = Now;
  const uint64_t StepsBefore = W.Steps;
  clearInitial(Place);
  {
    const SaveAndRestore Whose(E.Initialising, &Place);
    const SaveAndRestore Outside(F->Where, &contextOfStatic(Place));
    const SaveAndRestore At(F->At);
    const SaveAndRestore NoLoops(E.OpenLoops, {});
    const SaveAndRestore NoExceptions(E.OpenTries, 0U);
    const SaveAndRestore Unhurried(E.LastStep, W.Steps + bounds::Steps.Most);
    Now.Assumed = nullptr;
    Initialiser();
  }
  // Whoever gets here first is left no less time than the others.
  E.LastStep += W.Steps - StepsBefore;
  if (Now.IsLive) {
    Store(Before.Memory)
        .compare(Now.Memory, UINT32_MAX,
                 [&](uint32_t Id, Value Old, Value Set) {
                   Cell &Changed = W.cell(Id);
                   // Only the thread that happens to run it would see this.
                   if (Changed.isThreadLocal() && !Place.isThreadLocal())
                     return;
                   Changed.Initial = Set;
                   Changed.WrittenAt = 0;
                   if (Old && !Old.Known->is(Node::Carried))
                     Before.Memory.set(Id, Set, Changed.Root->Birth);
                   if (Changed.isThreadLocal() && Set)
                     E.Tell.initialisesThreadLocal(Changed, Set.Known);
                 });
  }
  Now = std::move(Before);
}

} // namespace pooltidy::interpret
