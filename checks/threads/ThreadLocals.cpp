//===- ThreadLocals.cpp - What a thread carries from task to task ---------===//
//
// A thread-local that a task has not written reads as an Inherited symbol.
// Saving and restoring the symbol is harmless; a task uses it when it decides a
// branch, or leaves the task.
//
//===----------------------------------------------------------------------===//

#include "threads/Thread.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace pooltidy {

void ThreadLocals::note(ThreadLocalEvent::Kind What, Cell &Place, Term Stored,
                        Context *Source) {
  if (!isFetching(Now))
    Self.ThreadLocals.push_back({event(), What, &Place, Stored, Source,
                                 Now.Stamps[HelpedAt], nullptr,
                                 lacking() == &Place});
}

void ThreadLocals::inherits(Cell &Place, Value &Start) {
  // One value stands for a buffer of numbers, so writing any part renews it.
  // Other arrays are written and read by index, which is not followed.
  for (const Cell *Outer = Place.Parent; Outer; Outer = Outer->Parent)
    if (Outer->Extent && !(Outer == Place.Parent && Place.IsSummary &&
                           Outer->Children.size() == 1 && Place.Holds &&
                           Place.Holds->is(facts::TypeKind::Scalar))) {
      Start = {Make.unknownOf(&Place, Node::Contents)};
      return;
    }
  if (Term Owner =
          Self.On ? Self.threads()->Identities.lookup(&Place) : nullptr) {
    Start = {Owner};
    return;
  }
  const bool IsStale = Self.On && Self.threads()->Dirty.contains(&Place) &&
                       !(Self.Options & models::Inherits);
  Term Found = Make.symbol(Node::Inherited, &Place,
                           IsStale ? Node::Stale : Node::Untouched,
                           {Start.Known}, Self.Number);
  // A task that fails to undo a count leaves it too high, not too low.
  Found->OnlyRises = Place.IsCounter && IsStale;
  Start = {Found};
}

Value ThreadLocals::readThreadLocal(Cell &Place) {
  HasReadThreadLocal = true;
  Value Found = E.Memory.ownValue(Place);
  if (Place.Field == W.Size)
    for (Cell *Slot : Place.Parent->Children)
      if (Slot->isKeyedSlot())
        Found.Known =
            Make.add(Found.Known, Make.truth(E.Memory.ownValue(*Slot).Known));
  Found.Known = here(Found.Known);
  if (Found.From && Found.From->What == Trail::Written &&
      Found.From->Time < Now.Stamps[HelpedAt] &&
      !Found.Known->has(Node::HasInherited))
    note(ThreadLocalEvent::Reread, Place, Found.Known, Found.From->Site);
  if (Found.Known->has(Node::HasInherited)) {
    Found.From = W.trail(Trail::Read, Found.From, &Place, &site());
    W.learn(Place.variable()).IsInherited |= Self.Parent != nullptr;
    if (roleOf(Place.variable()).passesData() && Self.Parent)
      T.ObservedAt = W.tick();
  }
  return Found;
}

void ThreadLocals::writesThreadLocal(Cell &Place, Value &Given) {
  if (!isFetching(Now))
    Given.From = W.trail(Trail::Written, Given.From, &Place, &site());
  // A write that depends on what was there only fills a cache.
  const bool IsRefilling = any_of(
      E.OpenTests, [](Term Test) { return Test->has(Node::HasInherited); });
  if (!IsRefilling && (!Place.IsCounter || Place.Field == W.Size))
    W.Learned += !std::exchange(W.learn(Place.variable()).IsAssigned, true);
  note(ThreadLocalEvent::Written, Place, Given.Known);
  if (isFetching(Now) || !Given.Known->is(Node::Address) ||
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
      Make.symbol(Node::Derived, nullptr, Node::Computed, Parts);
}

/// The thread-local that the code in hand runs on a test for the presence of.
const Cell *ThreadLocals::lacking() const {
  for (Term Tested : reverse(E.OpenTests)) {
    Tested = withoutNot(Tested);
    if (Tested->is(Node::IsZero))
      Tested = (*Tested)[0];
    if (Tested->is(Node::Inherited))
      return Tested->cell();
  }
  return nullptr;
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

/// A value that a task has handed on is used by that task, when it does so.
void ThreadLocals::noteUse(Term Inherited, Context *Read, bool WantsInitial) {
  Activation *Reader = &Self;
  Event When = event();
  for (; Reader && Reader->Number != Inherited->Number; Reader = Reader->Parent)
    When = Reader->Submitted;
  if (!Reader || Reader->What == Activation::Root ||
      (Reader != &Self && !Reader->On))
    return;
  Cell &Place = *Inherited->cell();
  if (!roleOf(Place.variable()).IsMeantToPersist) {
    const Global *Variable = Place.variable().Root->Variable;
    W.noteUsed(Variable && Variable->Home->Facts.MainFile ? Variable : nullptr);
  }
  Reader->ThreadLocals.push_back(
      {When, ThreadLocalEvent::Used, &Place, Inherited, Read});
  Reader->ThreadLocals.back().WantsInitial = WantsInitial;
}

/// Whether what \p Extended adds to \p Here leaves its facts possible. An error
/// that is read after a failure was written on each way to fail.
bool ThreadLocals::canBothHold(const Path *Here, const Path *Extended) {
  Term Added = Make.One;
  for (Term Fact : factsSince(Extended, Here))
    Added = Make.both(Added, Fact);
  return Added == Make.One ||
         (Added != Make.Zero &&
          none_of(factsSince(Here, Self.Submitted.Assumed), [&](Term Fact) {
            return Make.both(Added, Fact) == Make.Zero;
          }));
}

/// Whether \p Test compares a thread-local with an object that has a queue.
static bool asksWhichThread(Term Test) {
  return Test->is(Node::IsZero) &&
         any_of(Linear((*Test)[0]).Parts, [](auto Part) {
           return Part.first->is(Node::Address) &&
                  roleOf(*Part.first->cell()).HoldsPool;
         });
}

/// Whether the instruction in hand is a test that passes for \p Tested, and
/// that throws or aborts otherwise. It wants the thread-local as a new thread
/// has it.
bool ThreadLocals::assertsInitial(Term Tested) {
  if (!F->At || F->At->Code != facts::Op::If ||
      !Tested->has(Node::HasInherited))
    return false;
  Term Holds = here(Make.truth(Make.settle(Tested)));
  const Instruction *Then = F->At + 1;
  const Instruction *Other = Holds == Make.Zero ? Then : Then + Then->Size;
  return Holds->is(Node::Integer) &&
         any_of(ArrayRef(Other, Other->Size),
                [&](const Instruction &Step) {
                  return Step.Code == facts::Op::Throw ||
                         (Step.Code == facts::Op::Call && Step.Subject &&
                          F->Code->Home->function(Step.Subject)
                              ->is(facts::Callee::NoReturn));
                }) &&
         none_of(ArrayRef(Other, Other->Size), [](const Instruction &Step) {
           return Step.Code == facts::Op::If;
         });
}

void ThreadLocals::uses(Value Used) {
  if (Self.What == Activation::Root)
    return;
  const bool WantsInitial = assertsInitial(Used.Known);
  const Trail *Read = Used.From;
  while (Read && Read->What != Trail::Read)
    Read = Read->Before;
  unsigned Effort = 256;
  const Path *Here = Now.Assumed;
  auto Visit = [&](auto &Again, Term Part) -> void {
    if (!Part->has(Node::HasInherited) || Effort == 0 || asksWhichThread(Part))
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
    } else if (!isFetching(Now) && !UsedHere.contains(Part) &&
               canBothHold(Here, Now.Assumed)) {
      if (!WantsInitial)
        UsedHere.insert(Part);
      noteUse(Part, Read ? Read->Site : &site(), WantsInitial);
    }
  };
  Visit(Visit, here(Used.Known));
}

void ThreadLocals::useObject(Cell &Place, unsigned Depth) {
  if (Self.What == Activation::Root ||
      !(HasReadThreadLocal || Place.isThreadLocal()))
    return;
  const Value Held =
      Place.isThreadLocal() ? E.Memory.read(Place) : Now.Memory.get(Place.Id);
  if (Held)
    E.use(Held);
  for (Cell *Part : to_vector<8>(Place.Children))
    useObject(*Part, Depth);
  // What the task has put in a container goes where the container does.
  constexpr unsigned Deepest = 2;
  if (!Held || Place.Field != W.Elements || Depth == Deepest)
    return;
  SmallPtrSet<Term, 8> Seen;
  forEachAlternative(Held.Known, [&](Term List) {
    for (Term Item : itemsOf(List))
      forEachAlternative(elementOf(Item), [&](Term Element) {
        if (Element->is(Node::Address) &&
            Element->cell()->Root->Maker == &Self &&
            Seen.insert(Element).second)
          useObject(*Element->cell(), Depth + 1);
      });
  });
}

/// \p Known, if a switch that unseen code may set is the same at each test.
static Term withSteadySwitches(Terms &Make, Term Known) {
  return Make.rewrite(
      Known, Node::HasUnknown | Node::HasShared, [&](Term Part) -> Term {
        const bool IsRead =
            Part->is(Node::Shared) ||
            (Part->is(Node::Unknown) &&
             (Part->is(Node::Overwritten) || Part->is(Node::Contents)));
        Cell *Read =
            IsRead ? dyn_cast_if_present<Cell *>(Part->Subject) : nullptr;
        return Read && Read->Root->Variable && !Read->isThreadLocal() &&
                       !Read->IsCounter && isFlag(Read->Holds)
                   ? Make.unknownOf(Read, Node::Contents)
                   : nullptr;
      });
}

/// Whether both point to what one default constructor has allocated.
static bool isMadeAlike(Term Left, Term Right) {
  const auto MakerOf = [](Term Pointer) {
    const Context *Made =
        Pointer->is(Node::Address) ? Pointer->cell()->Root->Made : nullptr;
    return Made && Made->What == Context::Call ? Made->Callee : nullptr;
  };
  const Function *Maker = MakerOf(Left);
  return Maker && Maker == MakerOf(Right) && !Maker->IsModel &&
         Maker->is(facts::Callee::Constructor) && Maker->parameters().empty();
}

void ThreadLocals::noteExit() {
  if (!Now.IsLive)
    return;
  Self.PerThreadOnExit = Now.PerThread;
  Self.AssumedOnExit = Now.Assumed;
  if (Self.What == Activation::Root || Self.Options & models::Inherits)
    return;
  Queue *Threads = Self.threads();
  Now.Stamps[HasBegun] = true;
  Self.PerThreadOnEntry.compare(
      Now.PerThread, UINT32_MAX, [&](uint32_t Id, Value Before, Value After) {
        Cell &Place = W.cell(Id);
        if (Place.IsTally || !After ||
            (roleOf(Place.variable()).IsClearedByPool && Threads &&
             Threads->Options & models::Clears))
          return;
        Term Start = Before ? Before.Known : E.Memory.defaultValue(Place).Known;
        Start = Start->is(Node::Inherited) ? (*Start)[0] : Start;
        SmallVector<Term, 2> New;
        bool IsReset = false;
        Term Final = here(After.Known);
        if (Term Steady = withSteadySwitches(Make, Final);
            Steady != Final && !canBe(Steady, [&](Term Case) {
              return Case != Start && !Case->is(Node::Inherited);
            }))
          Final = Steady;
        forEachAlternative(Final, [&](Term Case) {
          if (Case == Start || isMadeAlike(Case, Start) ||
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
        if (Threads && (!T.Worker || T.Worker->TakesMany))
          W.Learned += Threads->Dirty.insert(&Place).second;
      });
}

/// Whether \p Place is data in a record on the heap, and not what a guard or a
/// link saves.
static bool isInResult(const Cell &Place) {
  const Type *Record = Place.isNamedField() ? Place.Parent->Holds : nullptr;
  return Place.Root->Kind == Object::Heap && hasOwnFields(Record) &&
         !Record->member(&facts::Type::Destructor) && Place.Holds &&
         !Place.Holds->is(facts::TypeKind::Pointer);
}

/// Whether \p Place is in a table of a record, as a response's headers are, and
/// the record is no guard that would put it back.
static bool isInTable(const Cell &Place) {
  const Cell *Table = Place.Root->Container;
  if (!Table || !Table->isNamedField() || !Table->Parent->Holds ||
      none_of(Table->Children, std::mem_fn(&Cell::IsKeyed)))
    return false;
  const Function *Destructor =
      Table->Parent->Holds->member(&facts::Type::Destructor);
  return !Destructor || Destructor->is(facts::Callee::Synthetic);
}

/// What is put where other threads can see it leaves the task.
void ThreadLocals::willWrite(Cell &Place, Value &Given, Term) {
  if (Place.isThreadLocal() ||
      (Place.Root->Maker == &Self && !isInResult(Place) && !isInTable(Place)) ||
      T.Sharing.isWorkersOwn(Place))
    return;
  E.use(Given);
  if (Given.Known->is(Node::Address) && !roleOf(Place).Work &&
      Given.Known->cell()->Root->Maker == &Self &&
      !isCallable(Given.Known->cell()->Holds) && !isCallable(Place.Holds) &&
      F->Code->IsModel)
    usesObject(*Given.Known->cell());
}

void ThreadLocals::inserted(Cell &Elements, Cell &Added) {
  if (!roleOf(Elements).Work && Elements.Root->Maker != &Self &&
      !isCallable(Added.Holds))
    usesObject(Added);
}

/// What has been emptied first is no cache.
void ThreadLocals::recycles(Cell &Container) {
  if (E.Memory.ownValue(W.child(Container, W.Size))
          .Known->has(Node::HasInherited))
    W.learn(Container.variable()).IsMeantToPersist = true;
}

void ThreadLocals::declaresGlobal(Cell &Place) {
  if (Place.isThreadLocal() && !F->Code->IsModel &&
      !All.Map.TaskState.contains(Place.Root->Variable))
    W.learn(Place).IsMeantToPersist = true;
}

} // namespace pooltidy
