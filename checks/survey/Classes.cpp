//===- Classes.cpp - The class hierarchy ----------------------------------===//

#include "survey/Classes.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;
using pooltidy::facts::Callee;

namespace pooltidy {

Type *innermost(Type *Outer) {
  while (Outer && !Outer->IsCallable &&
         (Outer->has(facts::Type::Sealed) ||
          !Outer->is(facts::TypeKind::Record)) &&
         Outer->element())
    Outer = Outer->element();
  return Outer;
}

/// Calls \p Visit with each virtual method, and what \p Class overrides it by.
static void
forEachOverride(const Type &Class,
                function_ref<void(Function &Virtual, Function &Own)> Visit) {
  const ArrayRef<facts::Index> Pairs =
      Class.Facts->Overrides.of(Class.Home->Facts.Lists);
  for (size_t At = 0; At + 1 < Pairs.size(); At += 2)
    if (Pairs[At] && Pairs[At + 1])
      Visit(*Class.Home->function(Pairs[At]),
            *Class.Home->function(Pairs[At + 1]));
}

Classes::Classes(Program &Whole) {
  for (Module *Home : Whole.modules())
    for (auto [Entry, Facts] : enumerate(Home->Facts.Types)) {
      if ((Facts.Overrides.Size == 0 && Facts.Bases.Size == 0) ||
          Facts.Flags & facts::Type::Sealed ||
          Home->type(Entry)->Facts != &Facts)
        continue;
      Type &Class = *Home->type(Entry);
      for (const Type *Base : Class.bases())
        Subclasses[Base].push_back(&Class);
      SmallPtrSet<const Function *, 16> Seen;
      addMethods(Class, Class, Seen);
    }
  for (Function *Defined : Whole.definitions())
    if (Defined->is(Callee::Constructor) && !Defined->is(Callee::Synthetic))
      addConstructor(*Defined);
}

const Function *Classes::identityOf(const Function &Virtual) const {
  if (!Virtual.is(Callee::Sealed))
    return &Virtual;
  return SealedByName.try_emplace(Virtual.Name, &Virtual).first->second;
}

void Classes::addMethods(Type &Class, const Type &From,
                         SmallPtrSetImpl<const Function *> &Seen) {
  forEachOverride(From, [&](Function &Virtual, Function &Own) {
    if (Virtual.is(Callee::System) && !Own.is(Callee::System))
      LibraryHooks.insert(&Own);
    if (Seen.insert(identityOf(Virtual)).second &&
        !Class.has(facts::Type::Abstract))
      Implementations[identityOf(Virtual)].push_back({&Class, &Own});
  });
  for (const Type *Base : From.bases())
    if (Base != &From && Base != &Class)
      addMethods(Class, *Base, Seen);
}

void Classes::addConstructor(Function &Constructor) {
  const Type *Class = Constructor.owner();
  if (!Class || any_of(Constructor.parameters(),
                       [&](Parameter Each) { return Each.Of == Class; }))
    return;
  if (Constructor.parameters().empty())
    DefaultConstructors[Class] = &Constructor;
  // One that delegates does all that its delegate does, and chooses for it.
  const auto Rank = [&](const Function &Each) {
    const bool Delegates =
        any_of(Each.instructions(), [&](const facts::Instruction &Step) {
          const Function *Called = Step.Code == facts::Op::Call
                                       ? Each.Home->function(Step.Subject)
                                       : nullptr;
          return Called && Called->is(Callee::Constructor) &&
                 Called->owner() == Class;
        });
    return std::tuple(Delegates, Each.instructions().size());
  };
  Function *&Best = Constructors[Class];
  if (!Best || Rank(Constructor) > Rank(*Best))
    Best = &Constructor;
}

ArrayRef<Implementation>
Classes::implementations(const Function &Virtual) const {
  const auto Found = Implementations.find(identityOf(Virtual));
  if (Found == Implementations.end())
    return {};
  return Found->second;
}

ArrayRef<Type *> Classes::subclasses(const Type &Base) const {
  const auto Found = Subclasses.find(&Base);
  if (Found == Subclasses.end())
    return {};
  return Found->second;
}

SmallVector<Function *, 4> Classes::ownMethods(const Type &Class) {
  SmallVector<Function *, 4> Methods;
  forEachOverride(Class, [&](Function &Virtual, Function &Own) {
    if (&Virtual == &Own)
      Methods.push_back(&Own);
  });
  return Methods;
}

SmallVector<Function *, 4> Classes::methodsBehind(const Type &Base) const {
  SmallSetVector<const Type *, 8> Family;
  Family.insert(&Base);
  SmallVector<Function *, 4> Methods;
  for (size_t Next = 0; Next < Family.size(); ++Next) {
    append_range(Methods, ownMethods(*Family[Next]));
    Family.insert_range(subclasses(*Family[Next]));
  }
  return Methods;
}

} // namespace pooltidy
