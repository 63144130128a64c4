//===- ThreadLocals.cpp - What a thread carries from task to task ---------===//
//
// A thread-local that a task has not written reads as an Inherited symbol.
// Saving and restoring the symbol is harmless; a task uses it when it decides a
// branch, or leaves the task.
//
//===----------------------------------------------------------------------===//

#include "solve/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace pooltidy {

void Interpreter::note(ThreadLocalEvent::Kind What, Cell &Place, Term Stored,
                       Context *Source) {
  if (Now.Phase == State::Running)
    Self.ThreadLocals.push_back({event(), What, &Place, Stored, Source,
                                 Now.LastHelp, nullptr, Lacking == &Place});
}

Value Interpreter::inherited(Cell &Place, Term Start) {
  // One value stands for a buffer of numbers, so writing any part renews it.
  // Other arrays are written and read by index, which is not followed.
  for (const Cell *Outer = Place.Parent; Outer; Outer = Outer->Parent)
    if (Outer->Extent && !(Outer == Place.Parent && Place.IsSummary &&
                           Outer->Children.size() == 1 && Place.Holds &&
                           Place.Holds->is(facts::TypeKind::Scalar)))
      return {Make.unknownOf(&Place, Terms::Contents)};
  if (Term Owner =
          Self.On ? Self.threads()->Identities.lookup(&Place) : nullptr)
    return {Owner};
  const bool IsStale = Self.On && Self.threads()->Dirty.contains(&Place) &&
                       !(Self.Options & models::Inherits);
  Term Found = Make.symbol(Node::Inherited, &Place,
                           2 * int64_t(Self.Number) + !IsStale, {Start});
  // A task that fails to undo a count leaves it too high, not too low.
  Found->OnlyRises = Place.IsCounter && IsStale;
  return {Found};
}

/// Fills in each inherited value that no task disturbs.
Term Interpreter::settle(Term Known) {
  return Make.rewrite(Known, Node::HasInherited, [](Term Part) {
    return Part->is(Node::Inherited) && Part->Number % 2 ? (*Part)[0] : nullptr;
  });
}

Value Interpreter::readThreadLocal(Cell &Place) {
  HasReadThreadLocal = true;
  Value Found = ownValue(Place);
  if (Place.Field == All.Size)
    for (Cell *Slot : Place.Parent->Children)
      if (Slot->isKeyedSlot())
        Found.Known = Make.add(Found.Known, Make.truth(ownValue(*Slot).Known));
  Found.Known = simplify(Make, Found.Known, Now.Assumed);
  if (Found.From && Found.From->What == Trail::Written &&
      Found.From->Time < Now.LastHelp && !Found.Known->has(Node::HasInherited))
    note(ThreadLocalEvent::Reread, Place, Found.Known, Found.From->Site);
  if (Found.Known->has(Node::HasInherited)) {
    Found.From = W.trail(Trail::Read, Found.From, &Place, &site());
    Place.Root->outermost().IsInherited |= Self.Parent != nullptr;
    if (Place.Root->outermost().passesData() && Self.Parent)
      ObservedAt = W.tick();
  }
  return Found;
}

void Interpreter::writeThreadLocal(Cell &Place, Value Given) {
  // A container with just the elements that it inherited is as it was.
  if (Term Items = Given.Known; Items->is(Node::List) &&
                                Items->Operands.size() == 1 &&
                                (*Items)[0]->is(Node::Inherited))
    Given.Known = (*Items)[0];
  if (Now.Phase == State::Running)
    Given.From = W.trail(Trail::Written, Given.From, &Place, &site());
  setOwnValue(Place, Given, Now);
  if (!IsRefilling && (!Place.IsCounter || Place.Field == All.Size))
    W.Learned += !std::exchange(Place.Root->outermost().IsAssigned, true);
  note(ThreadLocalEvent::Written, Place, Given.Known);
  if (Now.Phase != State::Running || !Given.Known->is(Node::Address) ||
      Given.Known->cell()->Root->Maker != &Self)
    return;
  SmallVector<Cell *, 8> Cells = to_vector<8>(Given.Known->cell()->Children);
  Cells.push_back(Given.Known->cell());
  SmallVector<Term, 4> Parts;
  for (const Cell *Part : Cells)
    if (const Value Held = Now.Memory.get(Part->Id);
        Held && !Held.Known->has(Node::HasAddress))
      Parts.push_back(Held.Known);
  Self.ThreadLocals.back().Content =
      Make.symbol(Node::Derived, nullptr, 1, Parts);
}

void Interpreter::noteIfLacking(Term Tested) {
  Tested = withoutNot(Tested);
  if (Tested->is(Node::IsZero))
    Tested = (*Tested)[0];
  if (Tested->is(Node::Inherited))
    Lacking = Tested->cell();
}

/// What must hold for the operand at \p Position to decide \p Whole.
static SmallVector<Term, 2> whenItMatters(Terms &Make, Term Whole,
                                          size_t Position) {
  if (Whole->is(Node::Select))
    return {Position == 1 ? (*Whole)[0] : Make.negate((*Whole)[0])};
  if (!Whole->is(Node::And))
    return {};
  return to_vector<2>(make_filter_range(Whole->Operands, [](Term Other) {
    return !Other->has(Node::HasInherited);
  }));
}

void Interpreter::use(Value Used) {
  if (!Used.Known->has(Node::HasInherited) || Self.What == Activation::Root)
    return;
  const Trail *Read = Used.From;
  while (Read && Read->What != Trail::Read)
    Read = Read->Before;
  unsigned Effort = 256;
  auto Visit = [&](auto &Again, Term Part) -> void {
    if (!Part->has(Node::HasInherited) || Effort == 0)
      return;
    --Effort;
    if (!Part->is(Node::Inherited)) {
      for (const auto [Position, Operand] : enumerate(Part->Operands)) {
        if (Position == 0 && (Part->is(Node::Select) || Part->is(Node::Repeat)))
          continue;
        const SaveAndRestore Only(Now.Assumed);
        for (Term When : whenItMatters(Make, Part, Position))
          Now.Assumed = W.extend(Now.Assumed, When, W.Clock);
        Again(Again, Operand);
      }
    } else if (Part->Number / 2 == Self.Number && Now.Phase == State::Running &&
               UsedHere.insert(Part->cell()).second) {
      if (const Object &Variable = Part->cell()->Root->outermost();
          !Variable.IsMeantToPersist)
        W.Asked.trackThreadLocal(Variable.Variable &&
                                         Variable.Variable->Home->Facts.MainFile
                                     ? Variable.Variable
                                     : nullptr);
      note(ThreadLocalEvent::Used, *Part->cell(), Part,
           Read ? Read->Site : &site());
    }
  };
  Visit(Visit, simplify(Make, Used.Known, Now.Assumed));
}

void Interpreter::useObject(Cell &Place, unsigned Depth) {
  if (Self.What == Activation::Root ||
      !(HasReadThreadLocal || Place.isThreadLocal()))
    return;
  const Value Held =
      Place.isThreadLocal() ? read(Place) : Now.Memory.get(Place.Id);
  if (Held)
    use(Held);
  for (Cell *Part : to_vector<8>(Place.Children))
    useObject(*Part, Depth);
  // What the task has put in a container goes where the container does.
  constexpr unsigned Deepest = 2;
  if (Held && Place.Field == All.Elements && Depth < Deepest)
    for (Term Item : itemsOf(Held.Known))
      if (Term Element = elementOf(Item);
          Element->is(Node::Address) && Element->cell()->Root->Maker == &Self)
        useObject(*Element->cell(), Depth + 1);
}

void Interpreter::noteExit() {
  if (!Now.IsLive)
    return;
  Self.PerThreadOnExit = Now.PerThread;
  Self.AssumedOnExit = Now.Assumed;
  if (Self.What == Activation::Root || Self.Options & models::Inherits)
    return;
  Queue *Threads = Self.threads();
  Now.Phase = State::Running;
  Self.PerThreadOnEntry.compare(
      Now.PerThread, UINT32_MAX, [&](uint32_t Id, Value Before, Value After) {
        Cell &Place = W.cell(Id);
        if (Place.IsTally || !After ||
            (Place.Root->outermost().IsClearedByPool && Threads &&
             Threads->Options & models::Clears))
          return;
        Term Start = Before ? Before.Known : defaultValue(Place).Known;
        Start = Start->is(Node::Inherited) ? (*Start)[0] : Start;
        SmallVector<Term, 2> New;
        bool IsReset = false;
        forEachAlternative(
            simplify(Make, After.Known, Now.Assumed), [&](Term Case) {
              if (Case == Start ||
                  (Case == Make.Zero && !Start->is(Node::Integer)))
                IsReset = true;
              else if (!Case->is(Node::Inherited) || Case->cell() != &Place)
                New.push_back(Case);
            });
        if (New.empty())
          return IsReset ? note(ThreadLocalEvent::Reset, Place, Start) : void();
        Term Left = Make.choice(New);
        if (Threads && Left->is(Node::Address) &&
            Left->cell()->contains(Threads->Place)) {
          W.Learned += Threads->Identities.try_emplace(&Place, Left).second;
          return;
        }
        note(ThreadLocalEvent::Left, Place, Left);
        if (Threads && (!Worker || Worker->TakesMany))
          W.Learned += Threads->Dirty.insert(&Place).second;
      });
}

} // namespace pooltidy
