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
  return roleOf(Place.variable()).IsMeantToPersist ||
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

/// Whether the new value follows from the old one, as a counter's does.
static bool isSelfUpdate(const TaskGraph &Graph, const Activation &Task,
                         const Cell &Place, Term Stored) {
  return !canBe(Stored, [&](Term Case) {
    const bool Accumulates = Case->is(Node::Appended) || Case->is(Node::List) ||
                             Place.Field == Graph.W.Size;
    // What the submitter's thread holds is this task's data.
    const bool IsSubmitters =
        Case->is(Node::Inherited) && Case->Number != Task.Number;
    return Accumulates || IsSubmitters || !Case->has(Node::HasInherited);
  });
}

bool variesByInstance(const Activation &Task, Term Stored) {
  auto IsPerInstance = [&](const Context *Made) {
    return Made && Made->InnerLoop && Made->InnerLoop->contains(Task.Start) &&
           !Task.Start->contains(Made);
  };
  if (Stored->is(Node::Address))
    return Stored->cell()->Root->Maker &&
           IsPerInstance(Stored->cell()->Root->Made);
  if (Stored->is(Node::Carried) ||
      (Stored->is(Node::Unknown) && Stored->is(Node::Fresh)))
    return IsPerInstance(Stored->context());
  // What it has just made is its own, though a shared list mixes it with
  // others.
  if (Stored->is(Node::Choice) && Task.Start->InnerLoop)
    return !canBe(Stored, [&](Term Case) {
      return Case->is(Node::Address) && Case->cell()->Root->Maker == &Task;
    });
  return !Stored->is(Node::Shared) && any_of(Stored->Operands, [&](Term Part) {
    return variesByInstance(Task, Part);
  });
}

/// Whether \p Known follows from literals alone.
static bool isFixed(Term Known) {
  if (Known->is(Node::Appended) || Known->is(Node::Derived))
    return !Known->is(Node::Fresh) && all_of(Known->Operands, isFixed);
  return Known->isConstant() && !Known->is(Node::Address);
}

/// Whether other tasks, or other instances of this one, store something else.
static bool differsByTask(const TaskGraph &Graph, const Activation &Task,
                          const ThreadLocalEvent &Set) {
  auto DataOf = [](const ThreadLocalEvent &Each) {
    return Each.Content ? Each.Content : Each.Stored;
  };
  Term Own = DataOf(Set);
  const auto IsData = [](const Activation &By, Term Stored) {
    return isFixed(Stored) || (Stored->is(Node::Address) &&
                               Stored->cell()->Root->Kind == Object::Heap &&
                               Stored->cell()->Root->Maker == By.Parent);
  };
  return variesByInstance(Task, Own) ||
         any_of(Graph.W.Activations, [&](const Activation *Other) {
           return Other->threads() == Task.threads() &&
                  any_of(eventsOf(*Other, Set.What, Set.Place),
                         [&](const ThreadLocalEvent &Theirs) {
                           return Theirs.Site->At == Set.Site->At &&
                                  DataOf(Theirs) != Own &&
                                  IsData(*Other, DataOf(Theirs)) &&
                                  IsData(Task, Own);
                         });
         });
}

/// The tests of what earlier tasks left behind, on the way to \p Write.
static SmallVector<Term, 4> inheritedTests(const Activation &Task,
                                           const ThreadLocalEvent &Write) {
  SmallVector<Term, 4> Tests =
      factsSince(Write.Assumed, Task.Submitted.Assumed);
  // So is keeping the larger or the smaller of the old value and a new one.
  if (Term Stored = Write.Stored;
      Stored->is(Node::Select) && (*Stored)[0]->is(Node::IsNegative) &&
      any_of(Stored->Operands.drop_front(), [&](Term Arm) {
        return Arm->is(Node::Inherited) && Arm->cell() == Write.Place;
      }))
    Tests.push_back((*Stored)[0]);
  erase_if(Tests, [](Term Fact) { return !Fact->has(Node::HasInherited); });
  return Tests;
}

/// Whether \p Place is part of a container that the task frees on finding it
/// empty, so that it lives only as long as the scopes that fill it.
static bool isFreedWhenEmpty(const TaskGraph &Graph, const Activation &Task,
                             const Cell &Place) {
  if (Place.Field != Graph.W.Elements && Place.Field != Graph.W.Size)
    return false;
  return any_of(eventsOf(Task, ThreadLocalEvent::Written),
                [&](const ThreadLocalEvent &Each) {
                  const bool IsOnItsHolder =
                      Each.Place->Root == variableOf(Place) &&
                      Each.Place->Root != Place.Root;
                  return IsOnItsHolder && Each.Stored == Graph.Make.Zero &&
                         !inheritedTests(Task, Each).empty();
                });
}

/// The write that puts the task's own data in \p Place, and whether the task
/// restores the place after it on some path.
static std::pair<const ThreadLocalEvent *, bool>
ownWrite(const Activation &Task, const Cell &Place) {
  const ThreadLocalEvent *Set = nullptr;
  bool IsRestored = false;
  for (const ThreadLocalEvent &Each :
       eventsOf(Task, ThreadLocalEvent::Written, &Place))
    if (restores(Place, Each.Stored))
      IsRestored |= Set != nullptr;
    // A line's first write shows best whether it fills a cache.
    else if (!Set || (!Each.Stored->has(Node::HasInherited) &&
                      Each.Site->At != Set->Site->At &&
                      (inheritedTests(Task, Each).empty() ||
                       !inheritedTests(Task, *Set).empty())))
      Set = &Each;
  return {Set, IsRestored};
}

/// Whether some task on the same threads makes this very write and undoes it.
static bool isUndoneElsewhere(const TaskGraph &Graph, const Activation &Task,
                              const ThreadLocalEvent &Set) {
  auto IsSameWrite = [&](const ThreadLocalEvent &Theirs) {
    return Theirs.Site->At == Set.Site->At &&
           Theirs.Site->Parent->At == Set.Site->Parent->At;
  };
  return any_of(Graph.W.Activations, [&](const Activation *Other) {
    return Other->threads() == Task.threads() && Other->DidWork &&
           (firstEvent(*Other, ThreadLocalEvent::Reset, Set.Place) ||
            ownWrite(*Other, *Set.Place).second) &&
           any_of(eventsOf(*Other, ThreadLocalEvent::Written, Set.Place),
                  IsSameWrite);
  });
}

/// Whether \p Fact asks no more than whether a thread-local is set.
static bool testsOnlyPresence(Term Fact) {
  Term Test = withoutNot(Fact);
  return Test->is(Node::IsZero) && (*Test)[0]->is(Node::Inherited);
}

/// Whether the task empties \p Place once a count of the same variable has
/// grown to a threshold, so that it is meant to fill over many tasks.
static bool isBatch(const Activation &Task, const Cell &Place) {
  const auto IsThreshold = [&](Term Fact) {
    bool TestsCount = false;
    forEachSymbol(Fact, [&](Term Read) {
      TestsCount |= Read->is(Node::Inherited) && Read->cell()->IsCounter &&
                    variableOf(*Read->cell()) == variableOf(Place);
    });
    // It may be added up in a local.
    forEachSymbol(Fact, [&](Term Read) {
      TestsCount |= Read->is(Node::Carried) && Read->has(Node::HasInherited);
    });
    return TestsCount && !testsOnlyPresence(Fact);
  };
  return any_of(eventsOf(Task, ThreadLocalEvent::Written, &Place),
                [&](const ThreadLocalEvent &Each) {
                  return Each.Stored->equals(0) &&
                         any_of(inheritedTests(Task, Each), IsThreshold);
                });
}

/// Whether the task reads the old value and then, whatever that was, stores
/// one that is not its own data, as a random generator does.
static bool isRunningValue(const Activation &Task,
                           const ThreadLocalEvent &Set) {
  const ThreadLocalEvent *Used =
      firstEvent(Task, ThreadLocalEvent::Used, Set.Place);
  return Used && Used->Time < Set.Time && Used->Assumed == Set.Assumed &&
         Set.Stored->is(Node::Unknown) && !variesByInstance(Task, Set.Stored);
}

/// Whether \p Place lies in a member of a member of an object on the heap.
static bool isInNestedBlock(const Cell &Place) {
  unsigned Members = 0;
  for (const Cell *Part = &Place; Part; Part = Part->holder()) {
    Members += Part->isNamedField();
    if (Part->Root->Variable)
      return false;
    if (Members > 1)
      return true;
  }
  return false;
}

/// Whether one function alone writes \p Place, and the task has run it without
/// a reset. No call that was stepped over can then hide one.
static bool isNeverReset(const TaskGraph &Graph, const Activation &Task,
                         const Cell &Place) {
  const Global *Variable = Place.Root->Variable;
  return Variable && !Graph.isPartial() && !Place.IsPointedTo &&
         !Place.Parent && !hasOwnFields(Place.Holds) &&
         Graph.W.All.Map.Writes.writersOf(Variable).size() == 1 &&
         none_of(eventsOf(Task, ThreadLocalEvent::Written, &Place),
                 [&](const ThreadLocalEvent &Each) {
                   return restores(Place, Each.Stored);
                 });
}

/// Whether \p Set stores the object that a task has taken from that place, or a
/// new one if there was none.
static bool putsBackSpare(const TaskGraph &Graph, const ThreadLocalEvent &Set) {
  if (Set.Stored->is(Node::Select) &&
      !(*Set.Stored)[0]->has(Node::HasInherited))
    return false;
  return canBe(Set.Stored,
               [&](Term Case) {
                 return Case->is(Node::Inherited) && Case->cell() == Set.Place;
               }) &&
         canBe(Graph.Make.pointees(Set.Stored), [](Term Case) {
           return Case->is(Node::Address) &&
                  Case->cell()->Root->Kind == Object::Heap;
         });
}

/// Whether the task puts the old value back unless it finds that there already.
static bool restoresIfChanged(const Activation &Task, const Cell &Place) {
  return any_of(eventsOf(Task, ThreadLocalEvent::Written, &Place),
                [&](const ThreadLocalEvent &Each) {
                  return Each.Stored->is(Node::Inherited) &&
                         restores(Place, Each.Stored) &&
                         !all_of(inheritedTests(Task, Each), testsOnlyPresence);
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
  if (!Left || isFreedWhenEmpty(Graph, Task, Place) || isBatch(Task, Place) ||
      restoresIfChanged(Task, Place))
    return nullptr;
  const auto [Set, IsRestored] = ownWrite(Task, Place);
  if (!Set || (Graph.mayHide(Task, Place, Set->Time, Activation::Never) &&
               !isNeverReset(Graph, Task, Place)))
    return nullptr;

  // The task was evaluated before any was seen to leave a value, so its tests
  // of the old one were taken as settled.
  if (const ThreadLocalEvent *Tested =
          firstEvent(Task, ThreadLocalEvent::Used, &Place);
      Tested && Tested->Time < Set->Time && Tested->Stored->is(Node::Untouched))
    return nullptr;
  // A block that the thread has allocated for several users holds their scratch
  // space, and a pointer to its own storage is the same for every task.
  if (isInNestedBlock(Place) ||
      (Set->Stored->is(Node::Address) && Set->Stored->cell()->isThreadLocal()))
    return nullptr;

  // A write that depends on what was there fills a cache.
  const SmallVector<Term, 4> Tests = inheritedTests(Task, *Set);
  const bool IsFill = !Tests.empty();
  // Whatever some task undoes is not meant to stay, but for storage that is
  // made when first needed and freed only once it is idle.
  const bool IsLazyStorage = IsFill && Set->Stored->is(Node::Address) &&
                             Set->Stored->cell()->Root->Kind == Object::Heap;
  if (!IsLazyStorage && (IsRestored || isUndoneElsewhere(Graph, Task, *Set)))
    return Set;
  // What is seeded with no task's data and then adjusted is a generator's
  // state.
  const bool IsStirred = Set->Site->At->Code == facts::Op::Update &&
                         !Set->Stored->isConstant() &&
                         !differsByTask(Graph, Task, *Set);
  // A line that steps it on does so each time, though the trail may be lost.
  const bool IsStepped =
      any_of(eventsOf(Task, ThreadLocalEvent::Written, &Place),
             [&](const ThreadLocalEvent &Each) {
               return Each.Site->At == Set->Site->At &&
                      Each.Stored->is(Node::Derived) &&
                      Each.Stored->has(Node::HasInherited);
             });
  if (IsStirred || IsStepped || putsBackSpare(Graph, *Set) ||
      isSelfUpdate(Graph, Task, Place, Left->Stored))
    return nullptr;
  if (!IsFill)
    return isRunningValue(Task, *Set) ? nullptr : Set;
  // Only a cache that has no key, and takes one task's data, is wrong for the
  // next.
  const bool HasNoKey = all_of(Tests, testsOnlyPresence);
  return HasNoKey && differsByTask(Graph, Task, *Set) ? Set : nullptr;
}

/// Whether \p Used asks for the reason of a failure, as of errno: the task may
/// have stored any of several literals, and has tested some outcome since.
static bool asksWhyItFailed(const Activation &Task,
                            const ThreadLocalEvent &Used) {
  constexpr size_t Several = 3;
  SmallPtrSet<Term, 8> Reasons;
  uint32_t Last = 0;
  for (const ThreadLocalEvent &Each :
       eventsOf(Task, ThreadLocalEvent::Written, Used.Place))
    if (Each.Time < Used.Time && isFixed(Each.Stored)) {
      Reasons.insert(Each.Stored);
      Last = Each.Time;
    }
  const Path *Step = Used.Assumed;
  return Reasons.size() > Several && Step && Step->Time > Last;
}

const ThreadLocalEvent *staleUse(const TaskGraph &Graph, const Activation &Task,
                                 const Cell &Place) {
  const ThreadLocalEvent *Used =
      firstEvent(Task, ThreadLocalEvent::Used, &Place);
  return Used && !Graph.mayHide(Task, Place, 0, Used->Time) &&
                 !asksWhyItFailed(Task, *Used)
             ? Used
             : nullptr;
}

} // namespace pooltidy
