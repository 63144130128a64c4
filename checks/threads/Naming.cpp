//===- Naming.cpp - The names that the user knows objects by --------------===//

#include "threads/Thread.h"

using namespace llvm;

namespace pooltidy {

/// An object on the heap goes by the name of the outermost pointer to it.
void Naming::name(Cell &Pointee, const Type *PointerType, StringRef Name,
                  const Cell *By) {
  Object &Root = *Pointee.Root;
  const Type *Held = PointerType ? PointerType->element() : nullptr;
  if (Name.empty() || Pointee.Parent || Root.Kind != Object::Heap || !Held ||
      !Pointee.Holds || !Pointee.Holds->derivesFrom(Held->Name) ||
      (!Root.Name.empty() &&
       ((E.UserDepth >= Root.NamedAtDepth && !(By && By->isNamedField())) ||
        (Root.Maker != &Self && !E.Initialising) ||
        (Root.NamedBy && Root.NamedBy->isNamedField()))))
    return;
  // Those to whom it gives its own address do not own it.
  for (const Frame *Outer = F; Outer; Outer = Outer->Caller)
    if (Outer->Entry->Receiver == &Pointee && !Outer->Code->IsModel &&
        !(By && By->Root->Variable))
      return;
  // Objects that point to each other must not be each other's owners.
  if (By && By->leadsTo(&Root, &Object::NamedBy))
    By = nullptr;
  std::tie(Root.Name, Root.NamedBy, Root.NamedAtDepth) =
      std::tie(Name, By, E.UserDepth);
}

/// Follows a pointer into \p Place, for the names and notes of findings.
void Naming::willWrite(Cell &Place, Value &Stored, Term Step) {
  if (Step || !Stored.Known->has(Node::HasAddress))
    return;
  if (Place.isNamedField())
    Stored.From = W.trail(Trail::Stored, Stored.From, &Place, &site());
  if (!Stored.Known->is(Node::Address) || Stored.Known->cell() == &Place)
    return;
  Cell &Pointee = *Stored.Known->cell();

  // A template that holds only a pointer is a smart pointer.
  const Type *Outer = Place.Parent ? Place.Parent->Holds : nullptr;
  const Cell &Named =
      Outer && Outer->Facts->Fields.Size == 1 && Outer->Facts->Arguments.Size
          ? *Place.Parent
          : Place;
  if ((!Named.Field || Named.isNamedField()) &&
      (!Named.isThreadLocal() || Pointee.Root->Maker == &Self))
    name(Pointee, Place.Holds, Named.name(), &Named);
  if (roleOf(Place).IsAnnotated &&
      !std::exchange(W.learn(Pointee).IsAnnotated, true))
    for (size_t At = 0, End = W.Annotated.size(); At < End; ++At)
      if (W.Annotated[At].first == &Place)
        W.Annotated.emplace_back(&Pointee, Declaration(W.Annotated[At].second));
}

void Naming::binds(Cell &Pointee, const facts::Local &Declared) {
  Module &Home = *F->Code->Home;
  name(Pointee, Home.type(Declared.Type), Home.Facts.string(Declared.Name),
       nullptr);
}

} // namespace pooltidy
