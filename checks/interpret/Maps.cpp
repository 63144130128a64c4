//===- Maps.cpp - Containers with keys ------------------------------------===//
//
// An entry is an element that remembers its key.
//
//===----------------------------------------------------------------------===//

#include "interpret/Evaluator.h"

using namespace llvm;

namespace pooltidy::interpret {

/// Whether a map still has \p Entry, as a flag that can be waited for.
Cell &Containers::presenceOf(Cell &Entry) {
  Cell &Flag = W.object(&Entry, Key::Presence, nullptr, Object::Static);
  Flag.Root->StartsAsZero = true;
  Flag.Root->Made = Entry.Root->Made;
  return Flag;
}

void Containers::removeKey(Cell &Container, Value Map, Value Key) {
  const Value Found = lookUp(Container, Map, Key, false);
  const Targets Entries = E.Memory.targets(Found);
  if (!Entries.empty() && Entries.front().Place->isKeyedSlot()) {
    E.Memory.write(*Entries.front().Place, {Make.Zero});
    E.Memory.write(
        W.child(*Entries.front().Place, W.Whole.fieldName("", "second")),
        {Make.Zero});
  } else if (!Container.isThreadLocal()) {
    const bool IsKnown =
        Entries.size() == 1 &&
        Entries.front().Place->Root->Key == here(Make.settle(Key.Known));
    E.Branches.branch(
        E.Branches.condition(Found),
        [&] {
          if (IsKnown)
            E.Memory.write(presenceOf(*Entries.front().Place), {Make.Zero});
          remove(Container, Cell::Emptied);
        },
        [] {});
  }
}

/// A pointer to the entry of a map or a set, or null.
Value Containers::lookUp(Cell &Container, Value Map, Value Key, bool Creates,
                         Value Given) {
  const FieldName *First = W.Whole.fieldName("", "first");
  const FieldName *Second = W.Whole.fieldName("", "second");
  const auto Types =
      Container.Holds ? Container.Holds->arguments() : SmallVector<Type *, 2>{};
  Type *Mapped = Types.size() > 1 ? Types[1] : nullptr;
  if (!Container.isThreadLocal())
    E.use(Key);
  Term Wanted = here(Make.settle(Key.Known));
  const bool IsEnumerator = Wanted->is(Node::Integer) && !Types.empty() &&
                            Types[0]->isScalar() && Types[0]->Facts->Name;
  if (Container.isThreadLocal() && (Wanted->is(Node::String) || IsEnumerator)) {
    // A thread's map with fixed keys is a set of thread-locals.
    Cell &Slot = W.child(
        Container,
        W.Whole.fieldName(
            "[]", IsEnumerator ? W.Whole.intern(std::to_string(Wanted->Number))
                               : Wanted->text()));
    W.child(Slot, Second, Mapped);
    if (Creates)
      E.Memory.write(Slot, {Make.One});
    if (Given)
      E.Objects.construct(address(W.child(Slot, Second)), Given,
                          E.Primitives.isMovable(Given));
    return E.Branches.join(Make.truth(E.Memory.read(Slot).Known), address(Slot),
                           {Make.Zero});
  }
  if (Container.isThreadLocal() && Creates)
    E.Tell.recycles(Container);

  const Value Found = items(Container, Map.From);
  SmallVector<Term, 4> Candidates;
  for (Term Item : itemsOf(Found.Known)) {
    Term Element = elementOf(Item);
    Term Has =
        Element->is(Node::Address) ? Element->cell()->Root->Key : nullptr;
    if (Has == Wanted && !Creates)
      return E.Branches.join(
          Make.truth(E.Memory.read(presenceOf(*Element->cell())).Known),
          {Element, Found.From}, {Make.Zero});
    if (Has == Wanted && !Given) {
      // Whichever thread comes first adds the entry, and that may be this one.
      if (!is_contained(
              map_range(
                  itemsOf(
                      E.Memory.ownValue(W.child(Container, W.Elements)).Known),
                  elementOf),
              Element))
        insert(Container, {Element}, Cell::PushedBack);
      E.Memory.write(presenceOf(*Element->cell()), {Make.One});
      return {Element, Found.From};
    }
    if (!Has || !Has->isConstant() || !Wanted->isConstant())
      Candidates.push_back(Element);
  }
  // A library's callers may have added to it.
  if (!Creates && Container.Root->Kind == Object::External)
    Candidates.push_back(Make.symbol(Node::External, &W.child(Container, First),
                                     Node::Contents));
  // So may earlier turns of a loop, whose entries are not listed.
  if (!Given && Candidates.empty() &&
      E.Memory.ownValue(W.child(Container, W.Size))
          .Known->has(Node::HasCarried))
    Candidates.push_back(unknown());
  if (!Creates)
    return Candidates.empty()
               ? Value{Make.Zero}
               : E.Branches.join(Make.truth(unknown()),
                                 {Make.choice(Candidates), Found.From},
                                 {Make.Zero});
  // A long-lived map has one entry for a fixed key, whoever asks for it first.
  const bool IsFixed = Wanted->isConstant() && !Given &&
                       !Container.Root->Maker && !Container.isThreadLocal() &&
                       Mapped;
  Cell &Added =
      IsFixed ? W.object(&Container, Wanted, nullptr, Object::Static)
              : E.Variables.allocate(&site(&Container), nullptr, Object::Heap);
  Added.Root->Key = Wanted;
  // It may be one of the other entries, with any data in it.
  const bool IsNew = E.Ask.matters(Mapped) || Candidates.empty();
  Added.Root->StartsAsZero = IsNew && (!Mapped || Mapped->isScalar() ||
                                       Mapped->has(facts::Type::Sealed));
  E.Memory.write(W.child(Added, First, Types.empty() ? nullptr : Types[0]),
                 {Wanted});
  Cell &Held = W.child(Added, Second, Mapped);
  const auto Build = [&] { E.Objects.constructDefault(address(Held), Mapped); };
  if (Given)
    E.Objects.construct(address(Held), Given, E.Primitives.isMovable(Given));
  else if (IsNew && IsFixed)
    E.Variables.initialise(Held, Build);
  else if (IsNew)
    Build();
  W.child(Container, W.Elements).IsKeyed = true;
  insert(Container, address(Added), Cell::PushedBack);
  E.Memory.write(presenceOf(Added), {Make.One});
  if (Given)
    return address(Added);
  Candidates.push_back(Make.address(&Added));
  return {Make.choice(Candidates)};
}

} // namespace pooltidy::interpret
