//===- Branches.cpp - Where paths part and meet ---------------------------===//

#include "interpret/Evaluator.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace pooltidy::interpret {

Term Branches::condition(Value Tested) {
  // A library's or a guard's own tests only move the value around.
  if (!F->Code->IsModel && !F->Code->is(facts::Callee::Destructor))
    E.use(Tested);
  E.Tell.tests(Tested);
  return here(Make.truth(Make.settle(Tested.Known)));
}

void Branches::assume(Term Fact) {
  if (Fact->is(Node::And)) {
    for (Term Part : Fact->Operands)
      assume(Part);
    return;
  }
  Now.Assumed = W.extend(Now.Assumed, Fact, W.tick());
  E.Tell.assumes(Fact);
}

State Branches::split(Term Test) {
  if (Test->is(Node::Integer))
    return Test == Make.Zero ? std::exchange(Now, {}) : State{};
  State Other = Now;
  assume(Make.negate(Test));
  std::swap(Now, Other);
  assume(Test);
  return Other;
}

void Branches::branch(Term Test, Action Then, Action Otherwise) {
  if (Test->is(Node::Integer))
    return Test == Make.Zero ? Otherwise() : Then();
  const SaveAndRestore Outer(
      F->BranchedFrom, std::optional(F->BranchedFrom.value_or(Now.Assumed)));
  const Instruction *At = F->At;
  State Other = split(Test);
  Then();
  std::swap(Now, Other);
  F->At = At;
  Otherwise();
  F->At = At;
  join(Now, std::move(Other));
}

Value Branches::join(Term Gate, Value Then, Value Otherwise) {
  if (!Then || !Otherwise)
    return Then ? Then : Otherwise;
  const bool KeepsFirst = Then.mark() || !Otherwise.From;
  return {Make.select(Gate, Then.Known, Otherwise.Known),
          KeepsFirst ? Then.From : Otherwise.From};
}

void Branches::join(State &Into, State Other) {
  if (!Into.IsLive || !Other.IsLive) {
    if (Other.IsLive)
      Into = std::move(Other);
    return;
  }
  const Path *Prefix = commonPrefix(Into.Assumed, Other.Assumed);
  uint32_t Forked = W.Clock;
  std::array<Term, 2> First{Make.One, Make.One}, Rest = First;
  for (auto [Side, Last] : enumerate(std::array{Into.Assumed, Other.Assumed}))
    for (const Path *Step = Last; Step != Prefix; Step = Step->Before) {
      Rest[Side] = Make.both(Rest[Side], First[Side]);
      First[Side] = Step->Fact;
      Forked = std::min(Forked, Step->Time);
    }
  // The gate holds in Into and not in Other; Either holds in both.
  Term Gate = First[0], Either = nullptr;
  if (First[0] != Make.One && First[0] == Make.negate(First[1])) {
    Either =
        Make.negate(Make.either(Make.both(First[0], Make.negate(Rest[0])),
                                Make.both(First[1], Make.negate(Rest[1]))));
  } else {
    Term Mine = Make.both(First[0], Rest[0]);
    Term Theirs = Make.both(First[1], Rest[1]);
    const bool PrefersMine =
        Theirs == Make.One || (Mine != Make.One && Mine->Size <= Theirs->Size);
    Gate = PrefersMine ? Mine : Make.negate(Theirs);
    Either = Mine == Make.negate(Theirs) ? Make.One : Make.either(Mine, Theirs);
    if (Mine == Make.One || Theirs == Make.One)
      Forked = Prefix ? Prefix->Time : 0;
  }
  if (Gate->is(Node::Integer))
    Gate = Make.truth(Make.unknown());

  auto Merge = [&](uint32_t Id, Value Mine, Value Theirs) {
    ++W.Steps;
    Cell &Place = W.cell(Id);
    if ((!Mine || !Theirs) && Place.Root->Birth <= Forked)
      (Mine ? Theirs : Mine) = E.Memory.defaultValue(Place);
    return join(Gate, Mine, Theirs);
  };
  Into.Memory.merge(Other.Memory, Forked, Merge);
  Into.PerThread.merge(Other.PerThread, Forked, Merge);
  for (auto [Mine, Theirs] : zip(Into.Registers, Other.Registers))
    if (Mine != Theirs)
      Mine = join(Gate, Mine, Theirs);
  for (auto [Mine, Theirs] : zip(Into.Stamps, Other.Stamps))
    Mine = std::max(Mine, Theirs);
  Into.Assumed = Prefix;
  if (Either->isCondition())
    for (Term Fact :
         Either->is(Node::And) ? Either->Operands : ArrayRef(Either))
      Into.Assumed = W.extend(Into.Assumed, Fact, Forked);
}

void Branches::jump(Jump::Kind What, facts::Index Label, Type *Thrown) {
  State Leaving = std::exchange(Now, {});
  // An exception that nothing catches ends the program.
  if (What != Jump::Throw || E.OpenTries)
    F->Jumps.push_back(
        {What, Label, Thrown, F->Cleanups.size(), std::move(Leaving)});
}

/// Joins the wanted jumps to the current state, latest first, which undoes the
/// branches in the order that they were made.
void Branches::land(size_t FirstJump, function_ref<bool(const Jump &)> Wanted) {
  for (size_t Position = F->Jumps.size(); Position-- > FirstJump;)
    if (Wanted(F->Jumps[Position])) {
      join(Now, std::move(F->Jumps[Position].Carried));
      F->Jumps.erase(F->Jumps.begin() + std::ptrdiff_t(Position));
    }
}

void Branches::runCleanup(Cleanup Pending, bool IsUnwinding) {
  Type *Of = F->Code->Home->type(Pending.At->Subject);
  if (!Now.IsLive || !Of ||
      (Pending.At->Flags & Instruction::OnThrow && !IsUnwinding))
    return;
  F->At = Pending.At;
  const SaveAndRestore NoExceptions(E.OpenTries, 0U);
  branch(
      here(Pending.Gate), [&] { E.Objects.destroyAs(Pending.Place, *Of); },
      [] {});
}

void Branches::runScope(const Instruction &Scope) {
  const size_t FirstCleanup = F->Cleanups.size();
  const SaveAndRestore Outer(F->BranchedFrom, {});
  E.Statements.runChildren(Scope);
  leaveScope(FirstCleanup);
}

void Branches::leaveScope(size_t FirstCleanup) {
  while (F->Cleanups.size() > FirstCleanup) {
    const Cleanup Pending = F->Cleanups.pop_back_val();
    const size_t Left = F->Cleanups.size();
    runCleanup(Pending, false);
    // Jumps that go the same way from here on pass the cleanup together.
    for (size_t Position = 0; Position < F->Jumps.size(); ++Position) {
      Jump &Way = F->Jumps[Position];
      if (Way.Cleanups <= Left)
        continue;
      Way.Cleanups = Left;
      State Normal = std::exchange(Now, {});
      land(Position + 1, [&](const Jump &Other) {
        return Other.Cleanups > Left && Other.What == Way.What &&
               Other.Label == Way.Label && Other.Thrown == Way.Thrown;
      });
      join(Now, std::move(Way.Carried));
      runCleanup(Pending, Way.What == Jump::Throw);
      F->Jumps[Position].Carried = std::exchange(Now, std::move(Normal));
    }
  }
}

void Branches::runTry(const Instruction &Try) {
  const Instruction *Body = &Try + 1, *End = &Try + Try.Size;
  size_t FirstJump = F->Jumps.size();
  {
    const SaveAndRestore Catches(E.OpenTries, E.OpenTries + 1);
    const SaveAndRestore InTry(F->IsInTry, true);
    E.Statements.runChildren(*Body);
  }
  // Take each handler's exceptions first, so that none catches another's.
  SmallVector<std::tuple<const Instruction *, State, Type *>, 2> Handlers;
  State Done = std::exchange(Now, {});
  FirstJump = std::min(FirstJump, F->Jumps.size());
  for (const Instruction *Catch = Body + Body->Size; Catch < End;
       Catch += Catch->Size) {
    const Type *Wanted = F->Code->Home->type(Catch->Subject);
    Type *Caught = nullptr;
    land(FirstJump, [&](const Jump &Pending) {
      const bool Matches = Pending.What == Jump::Throw &&
                           (!Wanted || !Pending.Thrown ||
                            Pending.Thrown->derivesFrom(Wanted->Name));
      Caught = Matches ? Pending.Thrown : Caught;
      return Matches;
    });
    Handlers.emplace_back(Catch, std::exchange(Now, {}), Caught);
  }
  for (auto &[Catch, Thrown, Caught] : Handlers) {
    const SaveAndRestore Outer(F->Caught, Caught);
    Now = std::move(Thrown);
    runScope(*Catch);
    join(Done, std::exchange(Now, {}));
  }
  Now = std::move(Done);
}

} // namespace pooltidy::interpret
