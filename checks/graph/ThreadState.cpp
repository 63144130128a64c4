//===- ThreadState.cpp - What tasks do to thread-locals -------------------===//

#include "graph/ThreadState.h"

using namespace llvm;

namespace pooltidy {

std::string threadLocalName(const Cell &Place) {
  if (!Place.Parent)
    return variableOf(Place)->Name.str();
  const std::string Outer = threadLocalName(*Place.Parent);
  if (!Place.isNamedField())
    return Outer;
  return Place.isKeyedSlot() ? (Outer + "[\"" + Place.Field->Name + "\"]").str()
                             : (Outer + "." + Place.Field->Name).str();
}

bool isPerThread(const TaskGraph &Graph, const Cell &Place) {
  const Object *Variable = variableOf(Place);
  return Variable->IsMeantToPersist ||
         (Variable->Variable &&
          Variable->Variable->is(facts::Global::System)) ||
         Graph.declared(Place, "per_thread") ||
         any_of(Graph.W.Annotated, [&](const auto &Each) {
           return Each.first->Root == Variable && !Each.first->Parent &&
                  Each.second.name() == "per_thread";
         });
}

bool restores(const Cell &Place, Term Stored) {
  return Stored->is(Node::Inherited) ? Stored->cell() == &Place
         : Place.Initial             ? Stored == Place.Initial.Known
                                     : Stored->equals(0);
}

bool isSelfUpdate(const TaskGraph &Graph, const Cell &Place, Term Stored) {
  bool IsDerived = true;
  forEachAlternative(Stored, [&](Term Case) {
    const bool Accumulates = Case->is(Node::Appended) || Case->is(Node::List) ||
                             Place.Field == Graph.W.All.Size;
    IsDerived &= Case->has(Node::HasInherited) && !Accumulates;
  });
  return IsDerived;
}

bool variesByInstance(const Activation &Task, Term Stored) {
  auto IsPerInstance = [&](const Context *Made) {
    return Made && Made->InnerLoop && Made->InnerLoop->contains(Task.Start) &&
           !Task.Start->contains(Made);
  };
  if (Stored->is(Node::Address))
    return IsPerInstance(Stored->cell()->Root->Made);
  if (Stored->is(Node::Carried) ||
      (Stored->is(Node::Unknown) && Stored->Number == 0))
    return IsPerInstance(static_cast<const Context *>(Stored->Subject));
  if (Stored->is(Node::Choice) && Task.Start->InnerLoop)
    return true;
  return !Stored->is(Node::Shared) && any_of(Stored->Operands, [&](Term Part) {
    return variesByInstance(Task, Part);
  });
}

/// Whether \p Known follows from literals alone.
static bool isFixed(Term Known) {
  if (Known->is(Node::Appended) || Known->is(Node::Derived))
    return Known->Number && all_of(Known->Operands, isFixed);
  return Known->isConstant() && !Known->is(Node::Address);
}

/// Whether other tasks, or other instances of this one, store something else.
static bool differsByTask(const TaskGraph &Graph, const Activation &Task,
                          const ThreadLocalEvent &Set) {
  auto DataOf = [](const ThreadLocalEvent &Each) {
    return Each.Content ? Each.Content : Each.Stored;
  };
  Term Own = DataOf(Set);
  return variesByInstance(Task, Own) ||
         any_of(Graph.W.Activations, [&](const Activation *Other) {
           return Other->threads() == Task.threads() &&
                  any_of(eventsOf(*Other, Set.What, Set.Place),
                         [&](const ThreadLocalEvent &Theirs) {
                           return Theirs.Site->At == Set.Site->At &&
                                  DataOf(Theirs) != Own &&
                                  isFixed(DataOf(Theirs)) && isFixed(Own);
                         });
         });
}

/// Whether \p Place is part of a container that the task frees on finding it
/// empty, so that it lives only as long as the scopes that fill it.
static bool isFreedWhenEmpty(const TaskGraph &Graph, const Activation &Task,
                             const Cell &Place) {
  return (Place.Field == Graph.W.All.Elements ||
          Place.Field == Graph.W.All.Size) &&
         any_of(eventsOf(Task, ThreadLocalEvent::Written),
                [&](const ThreadLocalEvent &Each) {
                  return Each.Place->Root == variableOf(Place) &&
                         Each.Place->Root != Place.Root &&
                         Each.Stored == Graph.Make.Zero &&
                         any_of(
                             factsSince(Each.Assumed, Task.Submitted.Assumed),
                             [](Term Fact) {
                               return Fact->has(Node::HasInherited);
                             });
                });
}

const ThreadLocalEvent *leakingWrite(const TaskGraph &Graph,
                                     const Activation &Task,
                                     const Cell &Place) {
  if (const ThreadLocalEvent *Once =
          firstEvent(Task, ThreadLocalEvent::Initialised, &Place);
      Once && !firstEvent(Task, ThreadLocalEvent::Written, &Place) &&
      differsByTask(Graph, Task, *Once))
    return Once;
  const ThreadLocalEvent *Left =
      firstEvent(Task, ThreadLocalEvent::Left, &Place);
  if (!Left || isFreedWhenEmpty(Graph, Task, Place))
    return nullptr;
  const ThreadLocalEvent *Set = nullptr;
  bool MeansToUndo = false;
  for (const ThreadLocalEvent &Each :
       eventsOf(Task, ThreadLocalEvent::Written, &Place))
    if (restores(Place, Each.Stored))
      MeansToUndo |= Set != nullptr;
    else if (!Set || !Each.Stored->has(Node::HasInherited))
      Set = &Each;
  if (!Set || Task.isBlindBetween(Set->Time, Activation::Never))
    return nullptr;
  // Whatever some task undoes is not meant to stay.
  MeansToUndo |= any_of(Graph.W.Activations, [&](const Activation *Other) {
    return Other->threads() == Task.threads() && Other->DidWork &&
           firstEvent(*Other, ThreadLocalEvent::Reset, &Place) &&
           any_of(eventsOf(*Other, ThreadLocalEvent::Written, &Place),
                  [&](const ThreadLocalEvent &Theirs) {
                    return Theirs.Site->At == Set->Site->At &&
                           Theirs.Site->Parent->At == Set->Site->Parent->At;
                  });
  });

  // A write that depends on what was there fills a cache. Only a cache that
  // has no key, and takes one task's data, is wrong for the next.
  bool IsFill = false, IsKeyed = false;
  for (Term Fact : factsSince(Set->Assumed, Task.Submitted.Assumed))
    if (Fact->has(Node::HasInherited)) {
      Term Test = Fact->is(Node::Not) ? (*Fact)[0] : Fact;
      IsFill = true;
      IsKeyed |= !Test->is(Node::IsZero) || !(*Test)[0]->is(Node::Inherited);
    }
  // Storage that is made when first needed may be freed only once it is idle.
  const bool IsLazyStorage = IsFill && Set->Stored->is(Node::Address) &&
                             Set->Stored->cell()->Root->Kind == Object::Heap;
  if (MeansToUndo && !IsLazyStorage)
    return Set;
  if (isSelfUpdate(Graph, Place, Left->Stored))
    return nullptr;
  if (IsFill)
    return !IsKeyed && differsByTask(Graph, Task, *Set) ? Set : nullptr;
  // So does one that a test of a size leads up to, as in a batch.
  const ThreadLocalEvent *Used =
      firstEvent(Task, ThreadLocalEvent::Used, &Place);
  const bool IsRunningValue =
      Used && Used->Time < Set->Time && Used->Assumed == Set->Assumed &&
      Set->Stored->is(Node::Unknown) && !variesByInstance(Task, Set->Stored);
  return IsRunningValue ? nullptr : Set;
}

const ThreadLocalEvent *staleUse(const Activation &Task, const Cell &Place) {
  const ThreadLocalEvent *Used =
      firstEvent(Task, ThreadLocalEvent::Used, &Place);
  return Used && !Task.isBlindBetween(0, Used->Time) ? Used : nullptr;
}

} // namespace pooltidy
