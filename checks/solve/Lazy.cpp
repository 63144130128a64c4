//===- Lazy.cpp - Objects that are made on first use ----------------------===//
//
// Code that finds a long-lived pointer null, and then fills it, runs once for
// the program and not once for each thread that could get there first. One pass
// sees that; the next runs it as it would the initialiser of a static.
//
//===----------------------------------------------------------------------===//

#include "solve/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using pooltidy::facts::Op;

namespace pooltidy {

/// The instruction that \p Inner is a child of.
static const facts::Instruction &parentOf(const facts::Instruction &Inner) {
  const facts::Instruction *Outer = &Inner - 1;
  while (Outer + Outer->Size <= &Inner)
    --Outer;
  return *Outer;
}

static bool encloses(const facts::Instruction &Outer,
                     const facts::Instruction *Inner) {
  return &Outer <= Inner && Inner < &Outer + Outer.Size;
}

/// What a read of \p Place gives, which has no value on this path.
Value Interpreter::foundEmpty(Cell &Place, Value Own) {
  if (Place.MadeInPass == W.Pass && Place.Initial)
    return Place.Initial;
  const Object &Root = *Place.Root;
  if (Root.Maker != &Self && Root.Kind != Object::Opaque &&
      (Self.Parent || Self.Start->InnerLoop || Self.From != Activation::Main) &&
      !Initialising)
    FoundEmpty = &Place;
  return Own;
}

/// Notes that the code after a test fills what the test found empty.
void Interpreter::noteFilled(Cell &Place, Term Stored) {
  const bool IsObject =
      Stored->is(Node::Address) && Stored->cell()->Root->Kind == Object::Heap &&
      hasOwnFields(Stored->cell()->Holds) == !isCallable(Stored->cell()->Holds);
  if (!IsObject && Stored != Make.One)
    return;
  for (Frame *Outer = F; Outer; Outer = Outer->Caller)
    for (Frame::Absence &Each : Outer->Absences) {
      const ArrayRef<Instruction> Test(Each.Test, Each.Test->Size);
      const bool ReturnsIfSet =
          encloses(parentOf(*Each.Test), Outer->At) &&
          any_of(Test, [](auto &Step) { return Step.Code == Op::Return; });
      if (Each.Place == &Place &&
          (encloses(*Each.Test, Outer->At) || ReturnsIfSet)) {
        Each.Filled = Stored;
        Each.IsInArm = encloses(*Each.Test, Outer->At);
      }
    }
}

/// As a call ends: keeps the tests that led to a pool, or to its threads.
void Interpreter::learnLazyStarts() {
  for (const Frame::Absence &Each : F->Absences) {
    if (!Each.Filled || !Now.IsLive || ownValue(*Each.Place).Known == Make.Zero)
      continue;
    const bool StartsThread = any_of(Self.Children, [&](const auto *Child) {
      return Child->What == Activation::Thread &&
             !(Child->Options & (models::AsTask | models::Inherits)) &&
             Child->Submitted.Time > Each.Time;
    });
    const bool MakesCarrier = Each.Filled->is(Node::Address) &&
                              Each.Filled->cell()->Root->Birth > Each.Time &&
                              W.Asked.isCarrier(Each.Filled->cell()->Holds) &&
                              !Each.Place->Root->Maker &&
                              !Each.Place->Root->Container;
    const bool IsOnceFlag =
        F->Code->IsModel && LastShared > Each.Time && !Each.Place->Root->Maker;
    if ((StartsThread && !Each.Place->Root->Made->InnerLoop) || MakesCarrier ||
        IsOnceFlag || W.DeclaredAt > Each.Time) {
      W.Learned +=
          W.LazyStarts.insert({{Each.Test, Each.Place}, Each.IsInArm}).second;
      W.track(*Each.Place);
    }
  }
}

/// Runs \p Test, and gives the last instruction that it ran with it.
const facts::Instruction &Interpreter::runTest(const Instruction &Test) {
  Cell *Empty = std::exchange(FoundEmpty, nullptr);
  const auto *Lazy =
      Empty ? W.LazyStarts.find({&Test, Empty}) : W.LazyStarts.end();
  if (Lazy == W.LazyStarts.end() || Empty->MadeInPass == W.Pass) {
    if (Empty &&
        (!F->Code->IsModel || !Empty->Holds || !Empty->Holds->element()))
      F->Absences.push_back({&Test, Empty, W.tick()});
    // A model's own tests lie between a read and the user's test of it.
    FoundEmpty = F->Code->IsModel ? Empty : nullptr;
    runIf(Test);
    // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): never temporary
    return Test;
  }

  const Instruction *Last = &Test;
  const Store Before = Now.Memory;
  const size_t FirstJump = F->Jumps.size();
  {
    const SaveAndRestore Whose(Initialising, Empty);
    const SaveAndRestore Outside(F->Where, &contextOfStatic(*Empty));
    const SaveAndRestore NoLoops(Loops, {});
    runIf(Test);
    const Instruction &Block = parentOf(Test);
    while (!Lazy->second && encloses(Block, Last + Last->Size)) {
      Last += Last->Size;
      if (Now.IsLive || Last->Code == Op::Label)
        execute(*Last);
    }
  }
  Empty->MadeInPass = W.Pass;
  const auto Keep = [&](const State &After) {
    if (After.IsLive)
      Before.compare(After.Memory, UINT32_MAX,
                     [&](uint32_t Id, Value, Value Set) {
                       if (Set)
                         W.cell(Id).Initial = Set;
                     });
  };
  for (const Jump &Exit : drop_begin(F->Jumps, FirstJump))
    if (Exit.What != Jump::Throw)
      Keep(Exit.Carried);
  Keep(Now);
  return *Last;
}

} // namespace pooltidy
