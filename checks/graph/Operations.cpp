//===- Operations.cpp - What a wait is part of ----------------------------===//

#include "graph/Operations.h"

using namespace llvm;

namespace pooltidy {

const Path *pathInto(const Wait &Waited) {
  const Path *Entry = Waited.Assumed;
  while (Entry && is_contained(Waited.Guards, Entry->Fact))
    Entry = Entry->Before;
  return Entry;
}

bool isInDestructor(const Context *Site) {
  for (; Site && Site->What != Context::Start; Site = Site->Parent)
    if (Site->At && (Site->At->Code == facts::Op::Cleanup ||
                     Site->At->Code == facts::Op::Destroy))
      return true;
  return false;
}

bool isLockAround(const Solution &Solved, Cell &Count, const Activation &Task) {
  const auto StepsOnTheWay = [&](int Direction, bool IsAfter) {
    return any_of(Solved.writesTo(Count), [&](const Write &Each) {
      return Each.By == Task.Parent && isStep(Each, Direction) &&
             (Each.Time > Task.Submitted.Time) == IsAfter &&
             Task.OwnerCall.Site && Task.OwnerCall.Site->contains(Each.Site) &&
             (!IsAfter || commonPrefix(Each.Assumed, Task.Submitted.Assumed) ==
                              Each.Assumed);
    });
  };
  return StepsOnTheWay(-1, /*IsAfter=*/false) &&
         StepsOnTheWay(1, /*IsAfter=*/true);
}

/// The outermost call around \p Site into the object that holds \p Count.
static const Context *operationOn(const Cell &Count, const Context *Site) {
  const Context *Innermost = nullptr, *Found = nullptr;
  for (; Site && Site->What != Context::Start; Site = Site->Parent) {
    if (Site->What != Context::Call)
      continue;
    if (!Innermost && (!Site->Callee->IsModel ||
                       (Site->Receiver && Site->Receiver != &Count &&
                        Site->Receiver->contains(&Count))))
      Found = Innermost = Site;
    else if (Innermost && Site->Receiver &&
             Site->Receiver == Innermost->Receiver)
      Found = Site;
  }
  return Found;
}

bool takesTurn(const Wait &Waited, const Condition &Awaited) {
  const Context *Operation = operationOn(Awaited.cell(), Waited.Tested);
  return Operation && Awaited.Direction &&
         any_of(Awaited.Releases, [&](const Write *Each) {
           return Each->By == Waited.By && Each->Time > Waited.Time &&
                  Operation->contains(Each->Site) &&
                  !areExclusive(Each->Assumed, Waited.Assumed);
         });
}

bool fillsEntriesToo(const Wait &Waited, const Condition &Awaited) {
  const auto IsOfAnother = [&](const Condition &Each) {
    return Each.Test == Awaited.Test && &Each.cell() != &Awaited.cell() &&
           Each.cell().Field == Awaited.cell().Field;
  };
  return Awaited.cell().isNamedField() && !Awaited.cell().IsCounter &&
         any_of(Waited.Conditions, IsOfAnother) &&
         any_of(Awaited.Releases,
                [&](const Write *Each) { return Each->By == Waited.By; }) &&
         none_of(Awaited.Releases, [&](const Write *Each) {
           return Each->By->Parent == Waited.By;
         });
}

const Write *stepAfter(const Solution &Solved, const Wait &Waited,
                       const Condition &Awaited) {
  const Context *Operation = operationOn(Awaited.cell(), Waited.Tested);
  for (const Write &Each : Solved.writesTo(Awaited.cell()))
    if (Each.By == Waited.By && Each.Step && Each.Time > Waited.Began &&
        (!Operation || Operation->contains(Each.Site)) &&
        signOf(Each.Step) != Awaited.Direction)
      return &Each;
  return nullptr;
}

bool endsItself(const Wait &Waited, const Condition &Awaited) {
  return Waited.What == Wait::Polls &&
         any_of(Awaited.Releases, [&](const Write *Each) {
           return Each->By == Waited.By && Waited.Site->contains(Each->Site);
         });
}

const Activation *submitAfter(const Solution &Solved, const Wait &Waited) {
  const auto Next = find_if(Waited.By->Children, [&](const Activation *Child) {
    return Child->On && Child->Submitted.Time > Waited.Time;
  });
  // A coroutine that queues its own remainder keeps what it has taken.
  if (Next == Waited.By->Children.end() ||
      any_of(Waited.By->Suspensions, [&](const Suspension &Each) {
        return Waited.Time < Each.Time && Each.Time < (*Next)->Submitted.Time;
      }))
    return nullptr;
  const bool MakesRoom = any_of(Waited.Conditions, [&](const Condition &Each) {
    // Otherwise they are just two users of one pool of resources.
    const Context *Operation = operationOn(Each.cell(), Waited.Tested);
    const bool IsHandedOver =
        (Operation && Operation->contains((*Next)->Start)) ||
        none_of((*Next)->Waits,
                [&](const Wait &Theirs) { return Theirs.isOn(Each.cell()); });
    return IsHandedOver && stepAfter(Solved, Waited, Each) &&
           any_of(Each.Releases,
                  [&](const Write *Release) { return Release->By == *Next; });
  });
  return MakesRoom ? *Next : nullptr;
}

bool needsRoomFrom(const Wait &Writer, const Wait &Reader) {
  for (const Condition &Full : Writer.Conditions)
    for (const Condition &Empty : Reader.Conditions)
      if (&Full.cell() == &Empty.cell() && Full.Direction < 0 &&
          Empty.Direction > 0)
        return true;
  return false;
}

} // namespace pooltidy
