//===- FreeLists.cpp - Pools that link their spare items ------------------===//
//
// A list of spare items has no size. The solver keeps one for it, from the way
// that its head is moved, and from there on it is like any other container.
//
//===----------------------------------------------------------------------===//

#include "threads/Thread.h"

using namespace llvm;

namespace pooltidy {

bool isLink(const Cell &Place) {
  return Place.isNamedField() && Place.Holds &&
         Place.Holds->is(facts::TypeKind::Pointer) && Place.Holds->element() &&
         Place.Holds->element()->Name == Place.Field->Owner;
}

static bool isHead(const Cell &Place, const StringSet<> &Linked) {
  const Type *Item = Place.Holds && Place.Holds->is(facts::TypeKind::Pointer)
                         ? Place.Holds->element()
                         : nullptr;
  return Item && Linked.contains(Item->Name) &&
         (Place.isNamedField() || Place.Root->Variable) && !isLink(Place) &&
         !roleOf(Place).Work;
}

void FreeLists::reads(Cell &Place, Value &) {
  if (isLink(Place)) {
    HasReadLink = true;
  } else if (locksHeld(Now) && !E.OpenLoops.empty() &&
             isHead(Place, W.Linked)) {
    Head = &Place;
    HeadReadAt = W.tick();
  }
}

void FreeLists::wrote(Cell &Place, Value Given, Term, Term) {
  if (isLink(Place)) {
    HasReadLink = false;
    W.Learned += locksHeld(Now) && W.Linked.insert(Place.Field->Owner).second;
  }
  Cell *Size = roleOf(Place).Claimed;
  if (!Size || Size->Field != W.Size || roleOf(Place).Work)
    return;
  // The head moves on to the item after it, or else to one that is added.
  const bool Pops = std::exchange(HasReadLink, false);
  if (Pops || Given.Known != Make.Zero)
    E.Memory.write(*Size, {Make.Zero}, Make.integer(Pops ? -1 : 1));
}

Exhaustion FreeLists::isEmpty(const Loop &Retried) {
  if (!Head || HeadReadAt < Retried.Began)
    return {};
  if (!roleOf(*Head).Claimed) {
    Cell &Size = W.object(Head, Key::Claims, nullptr, Object::Static);
    Size.Parent = Head;
    Size.Field = W.Size;
    Size.Root->StartsAsZero = Size.IsCounter = W.learn(Size).IsWatched = true;
    W.learn(*Head).Claimed = &Size;
    ++W.Learned;
  }
  return {Make.equal(E.Memory.read(*roleOf(*Head).Claimed).Known, Make.Zero),
          Head};
}

} // namespace pooltidy
