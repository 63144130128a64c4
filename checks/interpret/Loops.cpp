//===- Loops.cpp - Loops, in one iteration --------------------------------===//
//
// A body is evaluated once, with everything that it changes replaced by a
// symbol for its value in any iteration. Which cells those are is learned from
// the pass before, so nested loops cost no more than flat ones. Comparing the
// end of the body with its start gives the trip count and the values
// afterwards.
//
//===----------------------------------------------------------------------===//

#include "interpret/Evaluator.h"
#include "survey/Waits.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using pooltidy::facts::Op;

namespace pooltidy::interpret {

void forgetLocals(Frame &In, const Context &Scope) {
  for (Cell *&Local : In.Locals)
    if (Local && Scope.contains(Local->Root->Made))
      Local = nullptr;
}

/// Whether \p Test is of a variable that the body of \p Code sets to end it, as
/// in while (!found), and holds at first.
bool Loops::testsFlag(const Instruction &Code, Term Test) {
  Term Plain = withoutNot(Test);
  Term Flag = Plain->is(Node::IsZero) ? (*Plain)[0] : nullptr;
  if (!Flag || E.OpenLoops.empty() || !Flag->is(Node::InRegister) ||
      Flag->context() != F->Where || Make.onEntry(Test, F->Where) != Make.One ||
      !(*Flag)[0]->is(Node::Integer))
    return false;
  return none_of(ArrayRef(&Code, Code.Size), [&](const Instruction &Step) {
    const bool IsInTest = &Step < &Code + 1 + (&Code)[1].Size;
    return Step.Code == Op::Update
               ? E.Statements.promoted(Step) == &Now.Registers[Flag->Number]
               : IsInTest && Step.Code == Op::Call;
  });
}

void Loops::runIteration(const Instruction &Code, State &Leaving, Term &Test) {
  const Instruction *Header = &Code + 1, *Body = Header + Header->Size;
  auto RunTest = [&] {
    if (Now.IsLive)
      E.Statements.runChildren(*Header);
    if (!Now.IsLive || !Code.Operands.Size)
      return;
    const Value Tested = E.Statements.evaluate(operandsOf(Code).front());
    if (!Tested)
      return;
    if (F->Where->Facts)
      F->Where->Facts->TripsOrigin = Tested.From;
    Test = E.Branches.condition(Tested);
    const bool NeverRuns = here(Make.onEntry(Test, F->Where)) == Make.Zero;
    Leaving = E.Branches.split(NeverRuns ? Make.Zero : Test);
  };
  bool TestsLast = Code.Flags & Instruction::BodyFirst;
  if (!TestsLast) {
    RunTest();
    // The turn that sets the flag is the last, and is not like those before.
    TestsLast = Now.IsLive && Test && testsFlag(Code, Test);
    if (TestsLast) {
      Leaving = {};
      E.OpenLoops.back()->IsRetried = true;
    }
  }
  E.Statements.runChildren(*Body);
  E.Statements.runChildren(Body[Body->Size]);
  if (TestsLast)
    RunTest();
}

void Loops::runLoop(const Instruction &Code) {
  iterate(W.context(*F->Where, Context::Loop, F->Code, &Code),
          [&](Loop &Turn) { runIteration(Code, Turn.AtTest, Turn.Test); });
}

void Loops::repeat(Value Count, Key Which, Action Body) {
  Term Trips = here(Count.Known);
  const Bounds Range = boundsOf(Trips);
  if (Range.Low >= 0 && Range.High <= 1) {
    const SaveAndRestore Inner(F->Where, &site(Which));
    E.Branches.branch(Make.truth(Trips), Body, [] {});
    forgetLocals(*F, *F->Where);
    return;
  }
  iterate(W.context(*F->Where, Context::Loop, F->Code, F->At, nullptr, Which),
          [&](Loop &Turn) {
            Turn.Trips = Trips;
            Turn.IsCounted = true;
            F->Where->Facts->TripsOrigin = Count.From;
            // True on entry: what is there to be counted is taken to be there.
            Turn.Test = Make.truth(Make.symbol(Node::Carried, F->Where,
                                               Node::AnotherTurn, {Make.One}));
            Turn.AtTest = E.Branches.split(Turn.Test);
            Body();
          });
}

/// Replaces what the body changes by its value in any iteration.
void Loops::generalise(Loop &Turn) {
  auto Carry = [&](Cell *Place, facts::Index Register, Value Entry,
                   Term Later) {
    SmallVector<Term, 2> Operands{Entry.Known};
    if (Later && Later->has(Node::HasAddress))
      Operands.push_back(Later);

    const Value Head{Make.symbol(Node::Carried, Turn.Where,
                                 Place ? Node::InCell : Node::InRegister,
                                 Operands, Place ? Place->Id : Register),
                     Entry.From};
    Turn.Changes.push_back({Place, Register, Entry, Head, Head});
    return Head;
  };

  for (const Instruction &Step : ArrayRef(F->At + 1, F->At->Size - 1)) {

    const bool Stores = Step.Code == Op::Store || Step.Code == Op::Update;
    Value *Held = Stores                  ? E.Statements.promoted(Step)
                  : Step.Code == Op::Copy ? &Now.Registers[Step.Result]
                                          : nullptr;
    if (!Held || !*Held)
      continue;
    const bool Adds = Step.Code == Op::Update && Op(Step.Subject) == Op::Add &&
                      operandsOf(Step)[1].What == facts::Operand::Integer &&
                      operandsOf(Step)[1].Value > 0;
    if (Turn.isCarried(Held->Known)) {
      Held->Known->OnlyRises &= Adds;
      continue;
    }
    const facts::Index Register = Held - Now.Registers.data();
    *Held = Carry(nullptr, Register, *Held,
                  Turn.Where->Facts->Pointers.lookup(Register));
    Held->Known->OnlyRises = Adds;
  }
  for (auto [Place, Later] : Turn.Where->Facts->Changes)
    if (Place->Root->Birth < Turn.Began)
      E.Memory.setOwnValue(
          *Place, Carry(Place, 0, E.Memory.ownValue(*Place), Later), Now);
}

void Loops::findChanges(Loop &Turn) {
  // What a successful try takes, it has not taken if the loop goes round.
  const auto Settled = [&](const Cell &Place, Value Back) {
    if (Back && (Place.IsCounter || Place.Field == W.Elements))
      Back.Known = simplify(Make, Back.Known, Turn.Back.Assumed);
    return Back;
  };
  for (Loop::Change &Each : Turn.Changes)
    Each.Back = Each.Place ? Settled(*Each.Place,
                                     E.Memory.ownValue(*Each.Place, Turn.Back))
                           : Turn.Back.Registers[Each.Register];
  LoopFacts &Facts = *Turn.Where->Facts;
  Facts.Rising.clear();
  for (const Loop::Change &Each : Turn.Changes)
    if ((Each.Place ? Each.Place->IsCounter : Each.Head.Known->OnlyRises) &&
        Each.moves() &&
        boundsOf(Make.subtract(Each.Back.Known, Each.Head.Known)).Low >= 0)
      Facts.Rising.push_back(Each.Head.Known);
  for (const Loop::Change &Each : Turn.Changes)
    if (!Each.Place && !Each.Back.mark() &&
        Each.Back.Known->has(Node::HasAddress) && Each.moves())
      W.Learned +=
          Facts.Pointers
              .try_emplace(Each.Register, Make.pointees(Each.Back.Known))
              .second;
  auto Note = [&](uint32_t Id, Value Head, Value Back) {
    Cell &Place = W.cell(Id);
    if (Place.Root->Birth >= Turn.Began || (!Back && !Place.IsTally))
      return;
    Back = Back ? Back : Value{Make.Zero};
    Head = Head ? Head : E.Memory.defaultValue(Place);
    Back = Settled(Place, Back);
    if (Settled(Place, Head).Known == Back.Known || Turn.isCarried(Head.Known))
      return;
    Turn.Changes.push_back({&Place, 0, Head, Head, Back});
    if (Place.Field == W.Elements && Place.Root->Maker == &Self)
      for (Term Item : itemsOf(Back.Known))
        if (Term Element = elementOf(Item);
            Element->is(Node::Address) &&
            Element->cell()->Root->Birth > Turn.Began &&
            E.Ask.matters(Element->cell()->Holds) &&
            !hasOwnFields(Element->cell()->Holds))
          Facts.Added[&Place].insert(Element);
    if (Place.IsTally)
      Facts.Steps[&Place] = Make.subtract(Back.Known, Head.Known);
    else if (!Place.isThreadLocal() && Place.Field != W.Elements &&
             !Place.IsSummary && Place.WrittenAt > Turn.Began)
      W.Learned +=
          Facts.Changes
              .insert(
                  {&Place, Back.mark() ? Make.Zero : Make.pointees(Back.Known)})
              .second;
  };
  Turn.Head.Memory.compare(Turn.Back.Memory, Turn.Began, Note);
  Turn.Head.PerThread.compare(Turn.Back.PerThread, Turn.Began, Note);
}

/// Finds a test on a counter that moves towards it by a constant step.
void Loops::countTrips(Loop &Turn) {
  for (Term Fact : factsSince(Turn.Back.Assumed, Turn.Head.Assumed)) {
    // A queue that it waits for others to fill does not run out.
    if (E.Ask.isRefilled(Turn, Fact))
      continue;
    Fact = Make.ownView(Fact);
    const bool IsDenied = Fact->is(Node::Not);
    Term Test = withoutNot(Fact);
    if (!Test->is(Node::IsNegative) && !(Test->is(Node::IsZero) && IsDenied))
      continue;
    Term Tested = (*Test)[0];
    Term Next = Turn.advance(Make, Tested,
                             [&](Term Back) { return Make.ownView(Back); });
    Term Step = Make.subtract(Next, Tested);
    Term First = Make.onEntry(Tested, Turn.Where);
    if (!Step->is(Node::Integer) || Step == Make.Zero)
      continue;
    const bool Rises = Step->Number > 0;
    if (Test->is(Node::IsNegative) && Rises == IsDenied)
      continue;
    const int64_t Stride = std::abs(Step->Number);
    const bool IncludesZero = Test->is(Node::IsNegative) && IsDenied;
    Term Gap = Make.add(Make.integer(Stride - 1 + IncludesZero), First,
                        Rises ? -1 : 1);
    Turn.Trips =
        Make.add(Make.divide(Gap, Make.integer(Stride)),
                 Make.integer(bool(Turn.Code->Flags & Instruction::BodyFirst)));
    Turn.IsCounted = true;
    return;
  }
}

static bool isZeroOrOne(Terms &Make, Term Step) {
  constexpr unsigned Largest = 32;
  return Step->Size < Largest && isAtLeast(Make, Step, Make.Zero) &&
         isAtLeast(Make, Make.One, Step);
}

/// Gives \p Exit the effects of the iterations before the one that it left.
void Loops::leave(Loop &Turn, State &Exit, bool IsAtTest) {
  if (!Exit.IsLive)
    return;
  Term Enters = Turn.IsCounted || !Turn.Test
                    ? Make.One
                    : Make.onEntry(Turn.Test, Turn.Where);
  // What the last turn has read in says nothing of what the first did.
  if (!Enters->has(Node::HasShared) && !Turn.isInvariant(Enters))
    Enters = Make.truth(Make.unknown());
  Term Trips = Turn.Code->Flags & Instruction::BodyFirst
                   ? Make.subtract(Turn.Trips, Make.One)
                   : Turn.Trips;
  for (const Loop::Change &Each : Turn.Changes) {
    Value Last = Each.Place ? E.Memory.ownValue(*Each.Place, Exit)
                            : Exit.Registers[Each.Register];
    Term Head = Each.Head.Known, Back = Each.Back.Known;
    bool IsTested = false;
    if (Turn.Test)
      forEachSymbol(Turn.Test,
                    [&](Term Symbol) { IsTested |= Symbol == Head; });
    const bool IsNumber = !((Head->Traits | Back->Traits) & Node::HasAddress);
    Term Step = IsNumber ? Make.subtract(Back, Head) : nullptr;

    if (Head == Back) {
      Last.Known = Make.rewrite(Last.Known, Node::HasCarried, [&](Term Part) {
        return Part == Head ? Each.Entry.Known : nullptr;
      });
    } else if (Each.Place && Each.Place->Field == W.Elements) {
      SmallVector<Term, 4> Items = itemsOf(Last.Known);
      for (Term Item : itemsOf(Back))
        if (!is_contained(itemsOf(Head), Item)) {
          erase(Items, Item);
          if (Term Made = elementOf(Item);
              Made->is(Node::Address) &&
              Made->cell()->Root->Kind != Object::Static)
            Made->cell()->Root->IsMany = true;
          Items.push_back(Make.repeat(Turn.Trips, Item));
        }
      Last = {Make.list(Items), Each.Back.From};
    } else if (Step && Turn.isInvariant(Step) &&
               (Turn.isCarried(Head) ? IsAtTest && Turn.IsCounted
                                     : Each.Place->IsCounter)) {
      Last.Known = Make.add(Make.onEntry(Last.Known, Turn.Where),
                            Make.multiply(Step, Trips));
      Last.From = Last.From ? Last.From : Turn.Where->Facts->TripsOrigin;
    } else if (Each.Place && Each.Place->Field == W.Size && IsAtTest &&
               Turn.IsCounted && Step && isZeroOrOne(Make, Step)) {
      // Each turn adds one unless it fails, so the most stands as the default.
      Last.Known =
          Make.fresh(Node::Unknown, nullptr,
                     {Make.add(Make.onEntry(Last.Known, Turn.Where), Trips)});
      Last.From = Last.From ? Last.From : Turn.Where->Facts->TripsOrigin;
    } else if (Each.Place && Each.Place->IsTally) {
      // A try that fails keeps nothing.
      Last.Known = Turn.IsRetried ? Last.Known : Make.unknown();
    } else if (Last.Known == Head && IsAtTest && !IsTested &&
               !(Step && Turn.isInvariant(Step) && Turn.isCarried(Head))) {
      // A shared test that has failed at last may have held before.
      const bool IsUntold = Each.Place && Each.Place->isThreadLocal() &&
                            Enters->has(Node::HasShared);
      Last = E.Branches.join(IsUntold ? Make.truth(Make.unknown()) : Enters,
                             Each.Back, Each.Entry);
    } else if (Last.Known == Head && !Turn.isCarried(Head)) {
      Last = E.Branches.join(Make.truth(Make.unknown()), Each.Back, Last);
    }
    if (Each.Place)
      E.Memory.setOwnValue(*Each.Place, Last, Exit);
    else
      Exit.Registers[Each.Register] = Last;
  }
  if (!Turn.Back.IsLive)
    return;
  const Path *Shared = commonPrefix(Exit.Assumed, Turn.Back.Assumed);
  for (const Path *Step = Exit.Assumed; Step != Shared; Step = Step->Before)
    Step->EndsLoop |= !Turn.isInvariant(Step->Fact);
  // What the iterations made stays behind for those who were given it.
  Exit.Memory.merge(
      Turn.Back.Memory, Turn.Began,
      [](uint32_t, Value Mine, Value Made) { return Mine ? Mine : Made; });
  E.Tell.leaves(Turn, Exit);
}

void Loops::iterate(Context &Where, function_ref<void(Loop &)> Body) {
  const Instruction &Code = *F->At;
  Loop Turn{&Where, F, &Code, W.tick()};
  E.Tell.opens(Turn);
  generalise(Turn);
  Turn.Head = Now;
  Turn.FirstTerm = Make.count();
  Where.Facts->Steps.clear();
  const size_t FirstJump = F->Jumps.size();
  {
    const SaveAndRestore Inner(F->Where, &Where);
    E.OpenLoops.push_back(&Turn);
    Body(Turn);
    F->At = &Code;
    E.Tell.turns(Turn);
    E.OpenLoops.pop_back();
  }
  forgetLocals(*F, Where);

  Turn.Back = std::exchange(Now, {});
  auto Jumps = drop_begin(F->Jumps, std::min(FirstJump, F->Jumps.size()));
  if (Turn.Back.IsLive) {
    findChanges(Turn);
    if (!Turn.Trips)
      countTrips(Turn);
    Turn.HasExit = Turn.AtTest.IsLive || !Jumps.empty();
    Turn.CanExit = Turn.HasExit || F->IsInTry ||
                   hasWayOut(Code, F->Code->Home->Facts.Operands);
  }
  E.Tell.closes(Turn);
  if (!Turn.Back.IsLive) {
    Turn.Trips = Make.One;
    if (Turn.Test && Make.onEntry(Turn.Test, &Where) == Make.One)
      Turn.AtTest = {};
  } else if (!Turn.HasExit && Turn.CanExit) {
    // What ends it has not been seen yet; a later pass may see it.
    Turn.AtTest = Turn.Head;
    Turn.Test = nullptr;
  }
  if (!Turn.Trips)
    Turn.Trips = Make.fresh(Node::Unknown, &Where);
  Where.Facts->Trips = Turn.Trips;
  Where.Facts->Continues = Turn.Back.Assumed;

  leave(Turn, Turn.AtTest, true);
  for (Jump &Exit : Jumps)
    leave(Turn, Exit.Carried, false);
  Now = std::move(Turn.AtTest);
  if (Now.IsLive && Jumps.empty() && Turn.IsCounted)
    Now.Assumed = Turn.Head.Assumed;
}

} // namespace pooltidy::interpret
