//===- Havoc.cpp - What code that was not entered may have changed --------===//

#include "solve/Havoc.h"
#include "solve/World.h"

using namespace llvm;

namespace pooltidy {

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

void UnseenCalls::add(const Function &Skipped, const Activation *By) {
  const auto [Entry, IsNew] =
      Now.SkippedBy.try_emplace(Whole.Calls[Skipped], By);
  if (Entry->second != By)
    Entry->second = nullptr;
}

void UnseenCalls::beginPass() {
  Before = std::exchange(Now, Pass());
  Changers.clear();
}

bool UnseenCalls::mayChange(Region Place, const Activation &Reader) {
  const auto [Known, IsNew] = Changers.try_emplace(Place);
  std::optional<const Activation *> &Only = Known->second;
  if (IsNew && Before.Blind.contains(Place))
    Only = nullptr;
  else if (IsNew)
    for (const auto [Skipped, By] : Before.SkippedBy)
      if (Whole.Writes.changersOf(Place)->test(Skipped))
        Only = !Only || *Only == By ? By : nullptr;
  return Only && *Only != &Reader;
}

Havoc::Havoc(World &Here, const Activation &Self)
    : W(Here), Self(Self), Began(Here.tick()), SynchronisedAt(Began) {}

void Havoc::add(const Function &Skipped, bool Recurs) {
  if (const CallGraph::Vertex Callee = W.All.Map.Calls[Skipped]) {
    Skips.push_back({Callee, W.tick()});
    W.Unseen.add(Skipped, Recurs ? nullptr : &Self);
  }
}

void Havoc::synchronise() { SynchronisedAt = W.tick(); }

uint32_t Havoc::lastChange(Region Within, const Object &Root) {
  const CallGraph::Set *Changers = W.All.Map.Writes.changersOf(Within);
  if (!Changers || W.Asked.isTracked(Within))
    return 0;
  Cursor &Own = Cursors[Within];
  for (const Skip Each : reverse(ArrayRef(Skips).drop_front(Own.Searched)))
    if (Changers->test(Each.Callee)) {
      Own.Time = Each.Time;
      break;
    }
  Own.Searched = Skips.size();
  // A library's callers may call any of its setters between their calls.
  const bool IsCallers = W.IsLibrary && !Root.Maker;
  return IsCallers || W.Unseen.mayChange(Within, Self)
             ? std::max(Own.Time, SynchronisedAt)
             : Own.Time;
}

Value Havoc::refresh(Cell &Place, Value Own, const Path *Assumed) {
  const Object &Root = *Place.Root;
  if (Root.Kind == Object::Opaque || Place.Work || Place.IsWatched ||
      Place.Field == W.All.Owners)
    return Own;
  const bool IsOwnWrite =
      Place.WrittenAt > Began &&
      commonPrefix(Place.WrittenOn, Assumed) == Place.WrittenOn;
  const uint32_t Since = IsOwnWrite   ? Place.WrittenAt
                         : Root.Maker ? Root.Birth
                                      : 0;
  uint32_t ChangedAt = Since;
  const Cell *Innermost = nullptr;
  forEachRegion(Place, [&](Region Within, Cell &Part) {
    Innermost = Innermost ? Innermost : &Part;
    const uint32_t Time = lastChange(Within, Root);
    if (Time <= Since)
      return;
    bool IsCarrier = W.Asked.isCarrier(Innermost->Holds);
    if (Own.Known->is(Node::Address))
      IsCarrier |= W.Asked.isCarrier(Own.Known->cell()->Holds);
    if (IsCarrier && !isa<const Type *>(Within))
      W.Asked.track(Within);
    else if (!IsCarrier)
      ChangedAt = std::max(ChangedAt, Time);
  });
  if (ChangedAt == Since)
    return Own;
  Terms &Make = W.Make;
  if (Place.Field == W.All.Elements)
    return {Make.list(
                {Own.Known, Make.repeat(Make.unknownOf(&Place, Terms::Repeats),
                                        Make.overwritten(Place, ChangedAt))}),
            Own.From};
  return {Make.overwritten(Place, ChangedAt, Own.Known), Own.From};
}

} // namespace pooltidy
