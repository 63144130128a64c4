//===- Search.cpp - A world, and how far a query has got in it ------------===//

#include "solve/Search.h"

using namespace llvm;

namespace pooltidy {

/// Captures have no owner's name, so their closure tells them apart.
static std::pair<const FieldName *, const Type *> fieldOf(const Cell &Place) {
  return {Place.Field, Place.isCapture() ? Place.Parent->Holds : Place.Holds};
}

void Search::describe(Cell &Made) {
  World::describe(Made);
  if (Made.Root->Kind != Object::Opaque &&
      (Made.isNamedField() || Made.isCapture()))
    ByField[fieldOf(Made)].All.push_back(&Made);
}

ArrayRef<Cell *> Search::peersOf(const Cell &Lost) {
  Peers &Known = ByField[fieldOf(Lost)];
  if (std::exchange(Known.Pass, Pass) != Pass) {
    Known.Alive.clear();
    Known.Sifted = 0;
  }
  copy_if(drop_begin(Known.All, std::exchange(Known.Sifted, Known.All.size())),
          std::back_inserter(Known.Alive), [&](const Cell *Each) {
            const Object &Owner = *Each->Root;
            return (Owner.Birth > LastPassBegan && Owner.Birth != UINT32_MAX) ||
                   Owner.Variable ||
                   (Owner.InitialisedInPass &&
                    Owner.InitialisedInPass + 1 >= Pass);
          });
  return Known.Alive;
}

void Search::noteEntered(const Function &Code, ArrayRef<Argument> Given,
                         const Context &Call, bool IsCertain, bool IsInTask) {
  const auto [Known, IsFirst] = Entered.try_emplace(&Code);
  Entries &How = Known->second;
  ++How.Count;
  How.IsCertain |= IsCertain;
  How.IsInTask |= IsInTask;
  How.IsOnOwnObject |= !Call.Receiver || !Call.Receiver->Root->IsStandIn;
  How.IsRepeated |= Call.InnerLoop != nullptr;
  if (IsFirst)
    for (const Argument &Each : Given)
      How.Numbers.push_back(
          Each.Given.Known->is(Node::Integer) ? Each.Given.Known : nullptr);
  for (auto [Number, Each] : zip(How.Numbers, Given))
    Number = Number == Each.Given.Known ? Number : nullptr;
}

void Search::track(Cell &Place) {
  forEachRegion(Place, [&](Region Within, Cell &Part) {
    // Whatever writes through any pointer to a number is too much to follow.
    if (isa<const Type *>(Within)
            ? isFlag(Part.Holds)
            : &Part == &Place || !hasOwnFields(Part.Holds))
      Asked.track(Within, baseOf(Part));
  });
}

bool Search::claimGuess(const Function &Target) {
  return !ReachedBefore.contains(&Target) && !Entered.contains(&Target) &&
         Guessed.insert(&Target).second;
}

bool Search::claimCallback(const Function &Method, const Cell &Object) {
  // Two on one object can meet each other.
  constexpr unsigned ForObject = 2, ForAll = 8;
  return ++CalledBack[{&Method, &Object}] <= ForObject &&
         ++CalledBack[{&Method, nullptr}] <= ForAll;
}

void Search::beginPass() {
  World::beginPass(++Shared.Passes);
  LastPassBegan = std::exchange(PassBegan, tick());
  Unseen.beginPass();
  Calls.emplace(*this);
  ReachedBefore.clear();
  for (const auto &[Code, How] : Entered)
    if (How.IsCertain)
      ReachedBefore.insert(Code);
  Entered.clear();
  EnteredUnderLease.clear();
  Guessed.clear();
  CalledBack.clear();
  Dispatched.clear();
  WasDispatchedOn.swap(DispatchedOn);
  DispatchedOn.clear();
  for (const auto &[Test, Filled] : make_first_range(LazyStarts)) {
    learn(*Filled).Log.reset();
    if (roleOf(*Filled).MadeInPass)
      Filled->Initial = {};
  }
}

} // namespace pooltidy
