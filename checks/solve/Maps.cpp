//===- Maps.cpp - Containers with keys ------------------------------------===//
//
// An entry is an element that remembers its key.
//
//===----------------------------------------------------------------------===//

#include "solve/Interpreter.h"

using namespace llvm;

namespace pooltidy {

/// Whether a map still has \p Entry, as a flag that can be waited for.
Cell &Interpreter::presenceOf(Cell &Entry) {
  Cell &Flag = W.object(&Entry, All.Elements, nullptr, Object::Static);
  Flag.Root->StartsAsZero = true;
  Flag.Root->Made = Entry.Root->Made;
  return Flag;
}

void Interpreter::removeKey(Cell &Container, Value Map, Value Key) {
  const Value Found = lookUp(Container, Map, Key, false);
  const Targets Entries = targets(Found);
  if (!Entries.empty() && Entries.front().Place->isKeyedSlot()) {
    write(*Entries.front().Place, {Make.Zero});
    write(W.child(*Entries.front().Place, All.Whole.fieldName("", "second")),
          {Make.Zero});
  } else if (!Container.isThreadLocal()) {
    const bool IsKnown = Entries.size() == 1 &&
                         Entries.front().Place->Root->Key ==
                             simplify(Make, settle(Key.Known), Now.Assumed);
    branch(
        condition(Found),
        [&] {
          if (IsKnown)
            write(presenceOf(*Entries.front().Place), {Make.Zero});
          remove(Container, Cell::Emptied);
        },
        [] {});
  }
}

/// A pointer to the entry of a map or a set, or null.
Value Interpreter::lookUp(Cell &Container, Value Map, Value Key, bool Creates,
                          Value Given) {
  const FieldName *First = All.Whole.fieldName("", "first");
  const FieldName *Second = All.Whole.fieldName("", "second");
  const auto Types =
      Container.Holds ? Container.Holds->arguments() : SmallVector<Type *, 2>{};
  Type *Mapped = Types.size() > 1 ? Types[1] : nullptr;
  Term Wanted = simplify(Make, settle(Key.Known), Now.Assumed);
  const bool IsEnumerator = Wanted->is(Node::Integer) && !Types.empty() &&
                            Types[0]->isScalar() && Types[0]->Facts->Name;
  if (Container.isThreadLocal() && (Wanted->is(Node::String) || IsEnumerator)) {
    // A thread's map with fixed keys is a set of thread-locals.
    Cell &Slot =
        W.child(Container,
                All.Whole.fieldName(
                    "[]", IsEnumerator
                              ? All.Whole.intern(std::to_string(Wanted->Number))
                              : Wanted->text()));
    W.child(Slot, Second, Mapped);
    if (Creates)
      write(Slot, {Make.One});
    if (Given)
      construct(address(W.child(Slot, Second)), Given, isMovable(Given));
    return join(Make.truth(read(Slot).Known), address(Slot), {Make.Zero});
  }
  if (Container.isThreadLocal())
    Container.Root->outermost().IsMeantToPersist = true;

  const Value Found = items(Container, Map.From);
  SmallVector<Term, 4> Candidates;
  for (Term Item : itemsOf(Found.Known)) {
    Term Element = elementOf(Item);
    Term Has =
        Element->is(Node::Address) ? Element->cell()->Root->Key : nullptr;
    if (Has == Wanted && !Creates)
      return join(Make.truth(read(presenceOf(*Element->cell())).Known),
                  {Element, Found.From}, {Make.Zero});
    if (Has == Wanted && !Given) {
      write(presenceOf(*Element->cell()), {Make.One});
      return {Element, Found.From};
    }
    if (!Has || !Has->isConstant() || !Wanted->isConstant())
      Candidates.push_back(Element);
  }
  // A library's callers may have added to it.
  if (!Creates && Container.Root->Kind == Object::External)
    Candidates.push_back(Make.symbol(Node::External, &W.child(Container, First),
                                     Terms::Contents));
  if (!Creates)
    return Candidates.empty()
               ? Value{Make.Zero}
               : join(Make.truth(unknown()),
                      {Make.choice(Candidates), Found.From}, {Make.Zero});
  Cell &Added = allocate(&site(&Container), nullptr, Object::Heap);
  Added.Root->Key = Wanted;
  Added.Root->StartsAsZero =
      !Mapped || Mapped->isScalar() || Mapped->has(facts::Type::Sealed);
  write(W.child(Added, First, Types.empty() ? nullptr : Types[0]), {Wanted});
  Cell &Held = W.child(Added, Second, Mapped);
  if (Given)
    construct(address(Held), Given, isMovable(Given));
  else if (Function *Default =
               Mapped ? All.Map.Hierarchy.defaultConstructorOf(*Mapped)
                      : nullptr)
    call(*Default, {}, address(Held), {});
  W.child(Container, All.Elements).IsKeyed = true;
  insert(Container, address(Added), Cell::PushedBack);
  write(presenceOf(Added), {Make.One});
  if (Given)
    return address(Added);
  Candidates.push_back(Make.address(&Added));
  return {Make.choice(Candidates)};
}

} // namespace pooltidy
