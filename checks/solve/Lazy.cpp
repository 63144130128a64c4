//===- Lazy.cpp - Objects that are made on first use ----------------------===//
//
// Code that finds a long-lived pointer null, and then fills it, runs once for
// the program and not once for each thread that could get there first. One pass
// sees that; the next runs it as it would the initialiser of a static.
//
//===----------------------------------------------------------------------===//

#include "solve/Exploration.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using pooltidy::facts::Op;

namespace pooltidy {

void Lazy::reads(Cell &Place, Value &Own) {
  const Role &Is = roleOf(Place);
  const bool IsLazy = Is.IsMadeLazily || Is.MadeLazilyBy == F->Code;
  if (IsLazy || Is.MadeInPass == W.Pass) {
    // It is the same where it was made on some paths only, and after a call
    // that was skipped.
    const Value Made =
        Is.MadeInPass == W.Pass ? Place.Initial : Value{Make.Zero};
    bool IsOther = !Made;
    forEachAlternative(Own.Known, [&](Term Case) {
      IsOther |= Case->isConstant() && Case != Make.Zero && Case != Made.Known;
    });
    if (!IsOther)
      Own = Made;
    if (Is.MadeInPass == W.Pass)
      return;
  }
  if (Own.Known != Make.Zero || Place.IsCounter || Place.Field == W.Size ||
      Place.Field == W.Elements)
    return;
  const Object &Root = *Place.Root;
  // The first use of a singleton may be in the initialiser of another static.
  const bool IsBeingMade =
      E.Initialising && (E.Initialising == &Place || Place.Parent ||
                         !Root.Variable || Place.isThreadLocal());
  if (Root.Maker != &Self && Root.Kind != Object::Opaque && !IsBeingMade &&
      (IsLazy || Root.Variable || Self.Parent || Self.Start->InnerLoop ||
       Self.From != Activation::Main))
    FoundEmpty = &Place;
}

/// Notes that the code after a test fills what the test found empty.
void Lazy::wrote(Cell &Place, Value Given, Term Step, Term) {
  Term Stored = Given.Known;
  if (Step || !Stored->isConstant() || Place.Root->Maker == &Self)
    return;
  const bool IsObject = Stored->is(Node::Address) &&
                        Stored->cell()->Root->Kind == Object::Heap &&
                        !isCallable(Stored->cell()->Holds);
  if (!IsObject && Stored != Make.One)
    return;
  for (Absence &Each : Absences) {
    if (Each.Place != &Place)
      continue;
    const ArrayRef<Instruction> Test(Each.Test, Each.Test->Size);
    const bool ReturnsIfSet =
        encloses(parentOf(*Each.Test), Each.In->At) &&
        any_of(Test, [](auto &Step) { return Step.Code == Op::Return; });
    if (encloses(*Each.Test, Each.In->At) || ReturnsIfSet) {
      Each.Filled = Stored;
      Each.IsInArm = encloses(*Each.Test, Each.In->At);
    }
  }
}

void Lazy::returns() {
  size_t First = Absences.size();
  while (First && Absences[First - 1].In == F)
    --First;
  for (const Absence &Each : drop_begin(Absences, First))
    if (Each.Filled && Now.IsLive &&
        E.Memory.ownValue(*Each.Place).Known != Make.Zero)
      learnFrom(Each);
  Absences.resize(First);
}

/// Keeps a test that led to a singleton, a pool or its threads.
void Lazy::learnFrom(const Absence &Each) {
  const bool StartsThread = any_of(Self.Children, [&](const auto *Child) {
    return Child->What == Activation::Thread &&
           !(Child->Options & (models::AsTask | models::Inherits)) &&
           Child->Submitted.Time > Each.Time;
  });
  const bool MakesObject = Each.Filled->is(Node::Address) &&
                           Each.Filled->cell()->Root->Birth > Each.Time;
  const bool MakesCarrier =
      MakesObject && W.Asked.isCarrier(Each.Filled->cell()->Holds) &&
      !Each.Place->Root->Maker && !Each.Place->Root->Container;
  const bool IsOnceFlag = F->Code->IsModel &&
                          T.Sharing.LastShared > Each.Time &&
                          !Each.Place->Root->Maker;
  const bool LeadsToPool =
      (StartsThread && !Each.Place->Root->Made->InnerLoop) || MakesCarrier ||
      IsOnceFlag || W.DeclaredAt > Each.Time;
  // A logger would otherwise be made anew by each line that logs.
  const bool MakesSingleton =
      MakesObject && Each.Place->Root->Variable && !Each.Place->Parent;
  if (!LeadsToPool && !MakesSingleton)
    return;
  W.Learned +=
      W.LazyStarts.insert({{Each.Test, Each.Place}, Each.IsInArm}).second;
  W.learn(*Each.Place).MadeLazilyBy = F->Code;
  if (LeadsToPool) {
    W.learn(*Each.Place).IsMadeLazily = true;
    W.track(*Each.Place);
  }
}

const Instruction *Lazy::runTest(const Instruction &Test) {
  Cell *Empty = std::exchange(FoundEmpty, nullptr);
  const auto *Known =
      Empty ? W.LazyStarts.find({&Test, Empty}) : W.LazyStarts.end();
  if (Known == W.LazyStarts.end() || roleOf(*Empty).MadeInPass == W.Pass) {
    if (Empty &&
        (!F->Code->IsModel || !Empty->Holds || !Empty->Holds->element()))
      Absences.push_back({F, &Test, Empty, W.tick()});
    // A model's own tests lie between a read and the user's test of it.
    FoundEmpty = F->Code->IsModel ? Empty : nullptr;
    E.Statements.runIf(Test);
    return &Test;
  }

  const Instruction *Last = &Test;
  const Store Before = Now.Memory;
  const size_t FirstJump = F->Jumps.size();
  {
    const SaveAndRestore Whose(E.Initialising, Empty);
    const SaveAndRestore Outside(F->Where,
                                 &E.Variables.contextOfStatic(*Empty));
    const SaveAndRestore NoLoops(E.OpenLoops, {});
    E.Statements.runIf(Test);
    const Instruction &Block = parentOf(Test);
    while (!Known->second && encloses(Block, Last + Last->Size)) {
      Last += Last->Size;
      if (Now.IsLive || Last->Code == Op::Label)
        E.Statements.execute(*Last);
    }
  }
  W.learn(*Empty).MadeInPass = W.Pass;
  const auto Keep = [&](const State &After) {
    if (After.IsLive)
      Before.compare(
          After.Memory, UINT32_MAX, [&](uint32_t Id, Value, Value Set) {
            Cell &Changed = W.cell(Id);
            if (Set)
              Changed.Initial = Set;
            // What a flag guards is made along with it.
            if (Set && Changed.Root->Variable && Set.Known->is(Node::Address) &&
                !Changed.isThreadLocal())
              W.learn(Changed).MadeInPass = W.Pass;
          });
  };
  for (const Jump &Exit : drop_begin(F->Jumps, FirstJump))
    if (Exit.What != Jump::Throw)
      Keep(Exit.Carried);
  Keep(Now);
  // If making it can fail, the run of interest is the one where it does not.
  SmallSetVector<Term, 2> Made;
  if (Empty->Initial)
    forEachAlternative(Empty->Initial.Known, [&](Term Case) {
      if (Case != Make.Zero)
        Made.insert(Case);
    });
  if (Made.size() == 1)
    Empty->Initial.Known = Made.front();
  return Last;
}

} // namespace pooltidy
