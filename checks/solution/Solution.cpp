//===- Solution.cpp - What one query came to ------------------------------===//

#include "solution/Solution.h"

using namespace llvm;

namespace pooltidy {

bool Solution::isLeftToTasks(const Activation &By, const Context *Done) const {
  if (By.What != Activation::Task)
    for (const Queue &Each : Queues)
      for (const Consumer &Worker : Each.Consumers)
        if (const Context *Turn = Worker.Scope != By.Start ? Worker.Scope
                                  : Worker.TakesMany ? Worker.Site->InnerLoop
                                                     : nullptr;
            Worker.By == &By && Turn && Turn->contains(Done))
          return true;
  return any_of(By.Helps, [&](const Help &Each) {
    return Each.Scope && Each.Scope->contains(Done);
  });
}

SmallVector<const Locking *, 2> Solution::locksHeld(const Activation &By,
                                                    const Event &When,
                                                    const Store &In) const {
  SmallVector<const Locking *, 2> Held;
  By.PerThreadOnEntry.compare(In, UINT32_MAX, [&](uint32_t Id, Value, Value) {
    const Cell *Counted = cell(Id).IsTally ? cell(Id).Parent : nullptr;
    if (!Counted || !roleOf(*Counted).IsMutex)
      return;
    Term Taken = Make.subtract(tallyIn(By.PerThreadOnEntry, *Counted),
                               tallyIn(In, *Counted));
    if (boundsOf(simplify(Make, Taken, When.Assumed)).Low <= 0)
      return;
    const auto Last = find_if(reverse(By.Locks), [&](const Locking &Each) {
      return Each.Counted == Counted && Each.Time < When.Time;
    });
    if (Last != By.Locks.rend() && none_of(By.StrayUnlocks, [&](uint32_t Time) {
          return Last->Time < Time && Time < When.Time;
        }))
      Held.push_back(&*Last);
  });
  return Held;
}

void forEachRegion(Cell &Place, function_ref<void(Region, Cell &)> Visit) {
  bool IsNamed = false;
  for (Cell *Part = &Place; Part;) {
    const bool IsField = Part->isNamedField() && !Part->isKeyedSlot();
    if (IsField)
      Visit(Part->Field, *Part);
    else if (!Part->Parent && Part->Root->Variable)
      Visit(Part->Root->Variable, *Part);
    if (Part->IsPointedTo && Part->Holds)
      Visit(Part->Holds, *Part);
    IsNamed |= IsField;
    // An element's fields have regions of their own.
    Part = Part->Parent ? Part->Parent
           : IsNamed || Part->Root->Kind == Object::ThreadLocal
               ? nullptr
               : Part->Root->Container;
  }
}

Base baseOf(const Cell &Part) {
  const Cell *Owner = Part.isNamedField() ? Part.Parent : nullptr;
  if (Owner && Owner->isNamedField())
    return {.What = Base::Member, .Field = Owner->Field};
  if (!Owner || Owner->Parent)
    return {};
  return {Owner->Root->Kind == Object::Automatic ? Base::Local
          : Owner->Root->Kind == Object::Heap    ? Base::Heap
                                                 : Base::Anywhere};
}

Key kindOf(const Queue *Work) {
  if (!Work)
    return {};
  for (const Cell *Part = Work->Place; Part; Part = Part->holder())
    if (Part->isNamedField())
      return Part->Field;
  const Object &Root = *Work->Place->Root;
  if (Root.Variable || !Work->Place->Holds)
    return Root.Variable ? Key(Root.Variable) : Root.Identity.second;
  return Work->Place->Holds;
}

std::optional<Channel> channelAt(Cell &Place) {
  std::optional<Channel> Innermost;
  forEachRegion(Place, [&](Region Within, Cell &Part) {
    if (!Innermost)
      Innermost = {Within, innermost(Part.Holds), /*IsQueue=*/true};
  });
  return Innermost;
}

std::optional<Channel> channelOf(const Queue &Found) {
  return Found.IsModelled || Found.Consumers.empty() ? std::nullopt
                                                     : channelAt(*Found.Place);
}

bool isRepeatedFor(const Activation &Of, const Object &Shared) {
  const Context *Loop = Of.Start->InnerLoop;
  return Loop && !Loop->contains(Shared.Made);
}

} // namespace pooltidy
