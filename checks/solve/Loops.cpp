//===- Loops.cpp - Loops, in one iteration --------------------------------===//
//
// A body is evaluated once, with everything that it changes replaced by a
// symbol for its value in any iteration. Which cells those are is learned from
// the pass before, so nested loops cost no more than flat ones. Comparing the
// end of the body with its start gives the trip count and the values
// afterwards.
//
//===----------------------------------------------------------------------===//

#include "solve/LoopOutcome.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using pooltidy::facts::Op;

namespace pooltidy {

void Interpreter::runIteration(const Instruction &Loop, State &Leaving,
                               Term &Test) {
  const Instruction *Header = &Loop + 1, *Body = Header + Header->Size;
  auto RunTest = [&] {
    if (Now.IsLive)
      runChildren(*Header);
    if (!Now.IsLive || !Loop.Operands.Size)
      return;
    const Value Tested = evaluate(operandsOf(Loop).front());
    if (!Tested)
      return;
    if (F->Where->Facts)
      F->Where->Facts->TripsOrigin = Tested.From;
    Test = condition(Tested);
    const bool NeverRuns =
        simplify(Make, Make.onEntry(Test, F->Where), Now.Assumed) == Make.Zero;
    Leaving = split(NeverRuns ? Make.Zero : Test);
  };
  if (!(Loop.Flags & Instruction::BodyFirst))
    RunTest();
  runChildren(*Body);
  runChildren(Body[Body->Size]);
  if (Loop.Flags & Instruction::BodyFirst)
    RunTest();
}

void Interpreter::runLoop(const Instruction &Loop) {
  iterate(W.context(*F->Where, Context::Loop, F->Code, &Loop),
          [&](LoopOutcome &Outcome) {
            runIteration(Loop, Outcome.AtTest, Outcome.Test);
          });
}

void Interpreter::repeat(Value Count, const void *Which, Action Body) {
  Term Trips = simplify(Make, Count.Known, Now.Assumed);
  const Bounds Range = boundsOf(Trips);
  if (Range.Low >= 0 && Range.High <= 1) {
    const SaveAndRestore Inner(F->Where, &site(Which));
    branch(Make.truth(Trips), Body, [] {});
    for (Cell *&Local : F->Locals)
      Local = Local && F->Where->contains(Local->Root->Made) ? nullptr : Local;
    return;
  }
  iterate(W.context(*F->Where, Context::Loop, F->Code, F->At, nullptr, Which),
          [&](LoopOutcome &Outcome) {
            Outcome.Trips = Trips;
            Outcome.IsCounted = true;
            F->Where->Facts->TripsOrigin = Count.From;
            // True on entry: what is there to be counted is taken to be there.
            Outcome.Test = Make.truth(
                Make.symbol(Node::Carried, F->Where, -1, {Make.One}));
            Outcome.AtTest = split(Outcome.Test);
            Body();
          });
}

/// Replaces what the body changes by its value in any iteration.
void Interpreter::generalise(LoopOutcome &Loop) {
  auto Carry = [&](Cell *Place, facts::Index Register, Value Entry,
                   Term Later) {
    SmallVector<Term, 2> Operands{Entry.Known};
    if (Later && Later->has(Node::HasAddress))
      Operands.push_back(Later);
    const int64_t Slot = Place ? Place->Id + 1 : -int64_t(Register) - 2;
    const Value Head{
        Make.symbol(Node::Carried, Loop.Open.Where, Slot, Operands),
        Entry.From};
    Loop.Changes.push_back({Place, Register, Entry, Head, Head});
    return Head;
  };
  const WaitSite *Surveyed = meetWait();
  Loop.Open.MayBlock = Surveyed && Surveyed->What != WaitSite::Lasts;
  for (const Instruction &Step : ArrayRef(F->At + 1, F->At->Size - 1)) {
    Loop.Open.MayBlock |=
        Step.Code == Op::Primitive &&
        models::Primitive(Step.Subject) == models::Primitive::Block;
    const bool Stores = Step.Code == Op::Store || Step.Code == Op::Update;
    Value *Held = Stores                  ? promoted(Step)
                  : Step.Code == Op::Copy ? &Now.Registers[Step.Result]
                                          : nullptr;
    if (!Held || !*Held)
      continue;
    const bool Adds = Step.Code == Op::Update && Op(Step.Subject) == Op::Add &&
                      operandsOf(Step)[1].What == facts::Operand::Integer &&
                      operandsOf(Step)[1].Value > 0;
    if (Loop.isCarried(Held->Known)) {
      Held->Known->OnlyRises &= Adds;
      continue;
    }
    const facts::Index Register = Held - Now.Registers.data();
    *Held = Carry(nullptr, Register, *Held,
                  Loop.Open.Where->Facts->Pointers.lookup(Register));
    Held->Known->OnlyRises = Adds;
  }
  for (auto [Place, Later] : Loop.Open.Where->Facts->Changes)
    if (Place->Root->Birth < Loop.Open.Began)
      setOwnValue(*Place, Carry(Place, 0, ownValue(*Place), Later), Now);
}

void Interpreter::findChanges(LoopOutcome &Loop) {
  for (LoopOutcome::Change &Each : Loop.Changes)
    Each.Back = Each.Place ? ownValue(*Each.Place, Loop.Back)
                           : Loop.Back.Registers[Each.Register];
  LoopFacts &Facts = *Loop.Open.Where->Facts;
  Facts.Rising.clear();
  for (const LoopOutcome::Change &Each : Loop.Changes)
    if ((Each.Place ? Each.Place->IsCounter : Each.Head.Known->OnlyRises) &&
        Each.Back.Known != Each.Head.Known &&
        boundsOf(Make.subtract(Each.Back.Known, Each.Head.Known)).Low >= 0)
      Facts.Rising.push_back(Each.Head.Known);
  for (const LoopOutcome::Change &Each : Loop.Changes)
    if (!Each.Place && !Each.Back.mark() &&
        Each.Back.Known->has(Node::HasAddress) &&
        Each.Back.Known != Each.Head.Known)
      W.Learned +=
          Facts.Pointers
              .try_emplace(Each.Register, Make.pointees(Each.Back.Known))
              .second;
  auto Note = [&](uint32_t Id, Value Head, Value Back) {
    Cell &Place = W.cell(Id);
    if (Place.Root->Birth >= Loop.Open.Began || !Back)
      return;
    Head = Head ? Head : defaultValue(Place);
    if (Head.Known == Back.Known || Loop.isCarried(Head.Known))
      return;
    Loop.Changes.push_back({&Place, 0, Head, Head, Back});
    if (Place.IsTally)
      Facts.Steps[&Place] = Make.subtract(Back.Known, Head.Known);
    else if (!Place.isThreadLocal() && Place.Field != All.Elements &&
             !Place.IsSummary && Place.WrittenAt > Loop.Open.Began)
      W.Learned +=
          Facts.Changes
              .insert(
                  {&Place, Back.mark() ? Make.Zero : Make.pointees(Back.Known)})
              .second;
  };
  Loop.Open.Head.Memory.compare(Loop.Back.Memory, Loop.Open.Began, Note);
  Loop.Open.Head.PerThread.compare(Loop.Back.PerThread, Loop.Open.Began, Note);
}

/// Finds a test on a counter that moves towards it by a constant step.
void Interpreter::countTrips(LoopOutcome &Loop) {
  for (Term Fact : factsSince(Loop.Back.Assumed, Loop.Open.Head.Assumed)) {
    // A queue that it waits for others to fill does not run out.
    if (Loop.Open.HasInnerWait && readsSharedSize(W, Fact))
      continue;
    Fact = Make.ownView(Fact);
    const bool IsDenied = Fact->is(Node::Not);
    Term Test = withoutNot(Fact);
    if (!Test->is(Node::IsNegative) && !(Test->is(Node::IsZero) && IsDenied))
      continue;
    Term Tested = (*Test)[0];
    Term Next = Make.rewrite(Tested, Node::HasCarried, [&](Term Part) -> Term {
      for (const LoopOutcome::Change &Each : Loop.Changes)
        if (Each.Head.Known == Part)
          return Make.ownView(Each.Back.Known);
      return nullptr;
    });
    Term Step = Make.subtract(Next, Tested);
    Term First = Make.onEntry(Tested, Loop.Open.Where);
    if (!Step->is(Node::Integer) || Step == Make.Zero)
      continue;
    const bool Rises = Step->Number > 0;
    if (Test->is(Node::IsNegative) && Rises == IsDenied)
      continue;
    const int64_t Stride = std::abs(Step->Number);
    const bool IncludesZero = Test->is(Node::IsNegative) && IsDenied;
    Term Gap = Make.add(Make.integer(Stride - 1 + IncludesZero), First,
                        Rises ? -1 : 1);
    Loop.Trips = Make.add(
        Make.divide(Gap, Make.integer(Stride)),
        Make.integer(bool(Loop.Open.Code->Flags & Instruction::BodyFirst)));
    Loop.IsCounted = true;
    return;
  }
}

/// Gives \p Exit the effects of the iterations before the one that it left.
void Interpreter::leave(LoopOutcome &Loop, State &Exit, bool IsAtTest) {
  if (!Exit.IsLive)
    return;
  Term Enters = Loop.IsCounted || !Loop.Test
                    ? Make.One
                    : Make.onEntry(Loop.Test, Loop.Open.Where);
  Term Trips = Loop.Open.Code->Flags & Instruction::BodyFirst
                   ? Make.subtract(Loop.Trips, Make.One)
                   : Loop.Trips;
  for (const LoopOutcome::Change &Each : Loop.Changes) {
    Value Last = Each.Place ? ownValue(*Each.Place, Exit)
                            : Exit.Registers[Each.Register];
    Term Head = Each.Head.Known, Back = Each.Back.Known;
    bool IsTested = false;
    if (Loop.Test)
      forEachSymbol(Loop.Test,
                    [&](Term Symbol) { IsTested |= Symbol == Head; });
    const bool IsNumber = !((Head->Traits | Back->Traits) & Node::HasAddress);
    Term Step = IsNumber ? Make.subtract(Back, Head) : nullptr;

    if (Head == Back) {
      Last.Known = Make.rewrite(Last.Known, Node::HasCarried, [&](Term Part) {
        return Part == Head ? Each.Entry.Known : nullptr;
      });
    } else if (Each.Place && Each.Place->Field == All.Elements) {
      SmallVector<Term, 4> Items = itemsOf(Last.Known);
      for (Term Item : itemsOf(Back))
        if (!is_contained(itemsOf(Head), Item)) {
          erase(Items, Item);
          if (Term Made = elementOf(Item); Made->is(Node::Address))
            Made->cell()->Root->IsMany = true;
          Items.push_back(Make.repeat(Loop.Trips, Item));
        }
      Last = {Make.list(Items), Each.Back.From};
    } else if (Step && Loop.isInvariant(Step) &&
               (Loop.isCarried(Head) ? IsAtTest && Loop.IsCounted
                                     : Each.Place->IsCounter)) {
      Last.Known = Make.add(Make.onEntry(Last.Known, Loop.Open.Where),
                            Make.multiply(Step, Trips));
      Last.From = Last.From ? Last.From : Loop.Open.Where->Facts->TripsOrigin;
    } else if (Each.Place && Each.Place->IsTally) {
      Last.Known = Make.unknown();
    } else if (Last.Known == Head && IsAtTest && !IsTested &&
               !(Step && Loop.isInvariant(Step) && Loop.isCarried(Head))) {
      Last = join(Enters, Each.Back, Each.Entry);
    } else if (Last.Known == Head && !Loop.isCarried(Head)) {
      Last = join(Make.truth(Make.unknown()), Each.Back, Last);
    }
    if (Each.Place)
      setOwnValue(*Each.Place, Last, Exit);
    else
      Exit.Registers[Each.Register] = Last;
  }
  if (!Loop.Back.IsLive)
    return;
  // What the iterations made stays behind for those who were given it.
  Exit.Memory.merge(
      Loop.Back.Memory, Loop.Open.Began,
      [](uint32_t, Value Mine, Value Made) { return Mine ? Mine : Made; });
  Exit.LastHelp = std::max(Exit.LastHelp, Loop.Back.LastHelp);
  Exit.WorkedAt = std::max(Exit.WorkedAt, Loop.Back.WorkedAt);
  Exit.Phase = std::max(Exit.Phase, Loop.Back.Phase);
}

void Interpreter::iterate(Context &Where,
                          function_ref<void(LoopOutcome &)> Body) {
  const Instruction &Code = *F->At;
  LoopOutcome Loop{
      .Open = {&Where, F, &Code, {}, CounterReads.size(), W.tick(), 0}};
  Unseen.synchronise();
  generalise(Loop);
  Loop.Open.Head = Now;
  Loop.Open.FirstTerm = Make.count();
  Where.Facts->Steps.clear();
  const size_t FirstJump = F->Jumps.size();
  {
    const SaveAndRestore Inner(F->Where, &Where);
    Loops.push_back(&Loop.Open);
    Body(Loop);
    F->At = &Code;
    noteDataQueue(Loop.Open);
    Loops.pop_back();
  }
  for (Cell *&Local : F->Locals)
    Local = Local && Where.contains(Local->Root->Made) ? nullptr : Local;

  Loop.Back = std::exchange(Now, {});
  auto Jumps = drop_begin(F->Jumps, std::min(FirstJump, F->Jumps.size()));
  if (Loop.Back.IsLive) {
    findChanges(Loop);
    if (!Loop.Trips)
      countTrips(Loop);
    const bool HasExit = Loop.AtTest.IsLive || !Jumps.empty();
    const bool CanExit =
        HasExit || F->IsInTry || hasWayOut(Code, F->Code->Home->Facts.Operands);
    Now.Phase = Loop.Back.Phase;
    recordLongWait(Loop, HasExit, CanExit);
    if (!HasExit && CanExit) {
      // What ends it has not been seen yet; a later pass may see it.
      watchCounters(Loop.Open.FirstCounterRead);
      Loop.AtTest = Loop.Open.Head;
      Loop.Test = nullptr;
    }
  } else {
    Loop.Trips = Make.One;
    if (Loop.Open.MayBlock && Code.Code == Op::Loop && Loop.Test == Make.Zero)
      watchCounters(Loop.Open.FirstCounterRead);
    if (Loop.Test && Make.onEntry(Loop.Test, &Where) == Make.One)
      Loop.AtTest = {};
  }
  if (!Loop.Trips)
    Loop.Trips = Make.fresh(Node::Unknown, &Where);
  Where.Facts->Trips = Loop.Trips;
  Where.Facts->Continues = Loop.Back.Assumed;

  leave(Loop, Loop.AtTest, true);
  for (Jump &Exit : Jumps)
    leave(Loop, Exit.Carried, false);
  Now = std::move(Loop.AtTest);
  if (Now.IsLive && Jumps.empty() && Loop.IsCounted)
    Now.Assumed = Loop.Open.Head.Assumed;
  if (Loops.empty())
    CounterReads.clear();
}

} // namespace pooltidy
