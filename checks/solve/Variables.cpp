//===- Variables.cpp - Making objects, and starting statics ---------------===//

#include "solve/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace pooltidy {

static void clearInitial(Cell &Place) {
  Place.Initial = {};
  for (Cell *Child : Place.Children)
    clearInitial(*Child);
}

Cell &Interpreter::allocate(const void *Key, Type *Holds,
                            Object::Storage Kind) {
  const bool IsPerThread =
      Initialising && Initialising->isThreadLocal() && Kind == Object::Heap;
  Cell &Made = W.object(F->Where, Key, Holds, Kind);
  Object &Root = *Made.Root;
  Root.Kind = IsPerThread ? Object::ThreadLocal : Kind;
  Root.Holder = IsPerThread ? Initialising->Root : nullptr;
  Root.Birth = IsPerThread ? 0 : W.tick();
  Root.Made = F->Where;
  Root.Assumed = Now.Assumed;
  Root.Maker = Initialising ? nullptr : &Self;
  Root.IsMany = false;
  if (Holds && Made.Holds != Holds)
    W.setType(Made, Holds);
  clearInitial(Made);
  return Made;
}

Cell &Interpreter::local(facts::Index Slot) {
  if (!F->Locals[Slot]) {
    Module &Home = *F->Code->Home;
    const facts::Local &Declared =
        F->Code->Body->Locals.of(Home.Facts.Locals)[Slot];
    Cell &Made =
        allocate(&Declared, Home.type(Declared.Type), Object::Automatic);
    Made.Root->Name = Home.Facts.string(Declared.Name);
    W.annotate(Made, &Declared);
    F->Locals[Slot] = &Made;
    if (Made.Holds && Made.Holds->Facts->CallOperators.Size)
      for (const Function *Operator : Made.Holds->callOperators())
        W.noteMade(Operator);
  }
  return *F->Locals[Slot];
}

Cell &Interpreter::global(Global &Variable) {
  using facts::Global;
  // With only part of the program in view, the rest may set what it can name.
  const bool IsKnown =
      Variable.is(Global::Defined) &&
      (!All.Options.Partial || Variable.is(Global::Internal | Global::Const) ||
       !All.Map.Mains.empty());
  const Object::Storage Kind = Variable.is(Global::ThreadLocal)
                                   ? Object::ThreadLocal
                               : IsKnown ? Object::Static
                                         : Object::External;
  Cell &Place = W.object(&Variable, nullptr,
                         Variable.Home->type(Variable.Facts->Type), Kind);
  if (!std::exchange(Place.Root->Variable, &Variable)) {
    Place.Root->Name = lastComponent(Variable.Name);
    Place.Root->StartsAsZero = IsKnown;
    Place.Root->IsMeantToPersist = Kind == Object::ThreadLocal &&
                                   !F->Code->IsModel &&
                                   !All.Map.TaskState.contains(&Variable);
    W.annotate(Place, &Variable);
    if (const auto Number = All.settingFor(Variable.Name))
      Place.Setting = {Make.integer(*Number),
                       W.trail(Trail::Setting, nullptr, &Place, nullptr)};
  }
  Function *Start = Variable.Home->function(Variable.Facts->Initialiser);
  if (Start && Start->Body && Place.Root->InitialisedInPass != W.Pass &&
      (IsKnown || !Place.Holds || !Place.Holds->isScalar()))
    initialise(Place, [&] { enter(*Start, nullptr, {}, {}, {}); });
  return Place;
}

/// The context of the code that gives \p Place its value, outside all threads.
Context &Interpreter::contextOfStatic(Cell &Place) {
  Context &Own =
      W.context(W.Root, Context::Site, nullptr, nullptr, nullptr, &Place);
  Own.RunFrom = Self.What == Activation::Task && !Place.isThreadLocal()
                    ? F->Where
                    : nullptr;
  return Own;
}

/// Runs a static's initialiser as if before any thread, so that all of them
/// see its effects, whichever gets here first.
void Interpreter::initialise(Cell &Place, Action Initialiser) {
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
    const SaveAndRestore Whose(Initialising, &Place);
    const SaveAndRestore Outside(F->Where, &contextOfStatic(Place));
    const SaveAndRestore At(F->At);
    const SaveAndRestore NoLoops(Loops, {});
    const SaveAndRestore NoExceptions(OpenTries, 0U);
    const SaveAndRestore Unhurried(LastStep, W.Steps + bounds::Steps.Most);
    Now.Assumed = nullptr;
    Initialiser();
  }
  // Whoever gets here first is left no less time than the others.
  LastStep += W.Steps - StepsBefore;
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
                     note(ThreadLocalEvent::Initialised, Changed, Set.Known);
                 });
  }
  Now = std::move(Before);
}

} // namespace pooltidy
