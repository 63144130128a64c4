//===- ThreadLocalLost.cpp - pool-thread-local-lost -----------------------===//

#include "graph/ThreadState.h"
#include "models/Primitives.h"
#include "rules/Rules.h"

using namespace llvm;

namespace pooltidy {
namespace {

/// A value that was in force on one thread when it handed work to another.
struct Setting {
  const Activation *Handed;
  const Trail *Written;
  Term Stored;
};

} // namespace

static std::optional<Setting> findSetting(const TaskGraph &Graph,
                                          const Activation &Reader,
                                          const ThreadLocalEvent &Used) {
  const Cell &Place = *Used.Place;
  for (const Activation *Handed = &Reader; Handed->Parent;
       Handed = Handed->Parent) {
    const Value Held = Handed->Body.From.PerThread.get(Place.Id);
    if (!Held || !Held.From || Held.From->What != Trail::Written)
      continue;
    Term Stored = simplify(Graph.Make, Held.Known, Used.Assumed);
    const bool IsNew =
        canBe(Stored, [&](Term Case) { return !restores(Place, Case); });
    if (!IsNew || Graph.mayHide(*Handed->Parent, Place, Held.From->Time,
                                Handed->Submitted.Time))
      return std::nullopt;
    return Setting{Handed, Held.From, Stored};
  }
  return std::nullopt;
}

/// Whether the line that set it is one at which each thread allocates a block
/// when it first finds none.
static bool isMadeOnDemand(const TaskGraph &Graph, const Setting &Set,
                           const Cell &Place) {
  const Position Line = Narrator::exactly(Set.Written->Site);
  return any_of(Graph.activations(), [&](const Activation *Any) {
    return any_of(eventsOf(*Any, ThreadLocalEvent::Written, &Place),
                  [&](const ThreadLocalEvent &Each) {
                    return Each.IsOnDemand && Each.Content &&
                           Each.Stored->cell()->Root->Kind == Object::Heap &&
                           Narrator::exactly(Each.Site) == Line;
                  });
  });
}

/// Whether the pool's threads keep values of their own from the same line.
static bool isKeptByWorkers(const TaskGraph &Graph, const Setting &Set,
                            const Activation &Reader, const Cell &Place) {
  const Executor *Pool = Graph.executorOf(Reader);
  const Position Line = Narrator::exactly(Set.Written->Site);
  return Pool && !Set.Handed->Parent->On &&
         any_of(Pool->Tasks, [&](const Activation *Task) {
           return any_of(
               eventsOf(*Task, ThreadLocalEvent::Written),
               [&](const ThreadLocalEvent &Each) {
                 return variableOf(*Each.Place) == variableOf(Place) &&
                        Narrator::exactly(Each.Site) == Line &&
                        firstEvent(*Task, ThreadLocalEvent::Left, Each.Place);
               });
         });
}

/// Whether \p Reader is a thread that serves all comers, and not only whoever
/// happened to start it.
static bool isService(const TaskGraph &Graph, const Activation &Reader) {
  const auto Serves = [&](const Activation *Twin) {
    return Twin->What == Activation::Thread &&
           Twin->Signature == Reader.Signature &&
           any_of(Twin->Waits, [](const Wait &Loop) {
             return Loop.Works && Loop.HasInnerWait;
           });
  };
  return Graph.employerOf(Reader) || any_of(Graph.activations(), Serves);
}

/// Whether the setter means the value for the work that it hands over.
static bool isContext(const TaskGraph &Graph, const Setting &Set,
                      const Activation &Reader, const Cell &Place) {
  const bool IsScoped =
      any_of(eventsOf(*Set.Handed->Parent, ThreadLocalEvent::Written, &Place),
             [&](const ThreadLocalEvent &Each) {
               return Each.Time > Set.Handed->Submitted.Time &&
                      restores(Place, Each.Stored);
             });
  const bool IsDerived = canBe(Set.Stored, [](Term Case) {
    return Case->has(Node::HasInherited) && !Case->is(Node::Inherited);
  });
  // A reader that sets it the same way, on demand or for good has its own.
  const bool HasItsOwn =
      any_of(eventsOf(Reader, ThreadLocalEvent::Left),
             [&](const ThreadLocalEvent &Each) {
               return Each.Place->contains(&Place) ||
                      (Each.Place->Root == Place.Root && IsDerived);
             }) ||
      any_of(eventsOf(Reader, ThreadLocalEvent::Written, &Place),
             [&](const ThreadLocalEvent &Each) {
               return IsDerived || Each.IsOnDemand || Each.Stored == Set.Stored;
             });
  const bool IsHandedWork = Reader.On || Reader.Options & models::AsTask;
  return !HasItsOwn &&
         (IsScoped ||
          (IsHandedWork && (!IsDerived || Set.Stored->is(Node::Derived)))) &&
         !isService(Graph, Reader) && !isMadeOnDemand(Graph, Set, Place) &&
         !isKeptByWorkers(Graph, Set, Reader, Place);
}

/// Whether \p Used lies in the helper that handed the work over, which asks
/// each thread how widely it is to spread its own work.
static bool steersHelper(const Setting &Set, const ThreadLocalEvent &Used) {
  const Function &Helper = *Used.Site->In;
  for (const Context *Call = Set.Handed->Submitted.Site; Call;
       Call = Call->Parent)
    if (Call->In && Call->In->Name == Helper.Name)
      return !Helper.IsModel && Helper.takesCallable() &&
             Used.Site->At->Code == facts::Op::If;
  return false;
}

/// What a task leaves for a later one on its own pool is a leak instead.
static bool isLeak(const TaskGraph &Graph, const Activation &Reader,
                   const Cell &Place) {
  const Executor *Pool = Graph.executorOf(Reader);
  return Pool && any_of(Pool->Tasks, [&](const Activation *Task) {
           return leakingWrite(Graph, *Task, Place);
         });
}

static Finding &report(const Evidence &Known, const Setting &Set,
                       const Activation &Reader, const ThreadLocalEvent &Used,
                       Verdicts &Out) {
  const Narrator &Tell = Known.Tell;
  const Executor *Pool = Known.Graph.executorOf(Reader);
  const std::string Name = "'" + threadLocalName(*Used.Place) + "'";
  const Position Where = Tell.submitOf(*Set.Handed);
  Finding &Found = Out.add(
      Where, (Pool ? "task on " + Tell.quoted(*Pool->Place) : "new thread") +
                 " reads thread-local " + Name +
                 ", which is set only on the submitting thread");
  Tell.addCalls(Found, Set.Written->Site);
  addNote(Found, Tell.exactly(Set.Written->Site),
          Name + " is set here, on the submitting thread");
  if (&Reader != Set.Handed)
    addNote(Found, Tell.submitOf(Reader), "the work is passed on here");
  Tell.addCalls(Found, Used.Source);
  addNote(Found, Tell.exactly(Used.Source),
          Name + " is read here, on another thread");
  addAdvice(Found,
            "capture the value when submitting, and install it in the task");
  return Found;
}

void checkThreadLocalLost(const Evidence &Known, Verdicts &Out) {
  const TaskGraph &Graph = Known.Graph;
  // One write that does not reach one read is one fault, however it is sent.
  DenseMap<std::pair<const facts::Instruction *, const facts::Instruction *>,
           Position>
      Faults;
  for (const Activation *Reader : Graph.activations()) {
    SmallPtrSet<const Object *, 2> Reported;
    for (const Carrying &Each : Known.Carried)
      Reported.insert(variableOf(*Each.Used->Place));
    if (Reader->Options & models::Inherits ||
        Reader->What == Activation::Callback)
      continue;
    for (const ThreadLocalEvent &Used :
         eventsOf(*Reader, ThreadLocalEvent::Used)) {
      const Cell &Place = *Used.Place;
      const std::optional<Setting> Set = findSetting(Graph, *Reader, Used);
      if (!Set || Used.WantsInitial || !staleUse(Graph, *Reader, Place) ||
          isPerThread(Graph, Place) || Set->Stored == (*Used.Stored)[0] ||
          steersHelper(*Set, Used) || !isContext(Graph, *Set, *Reader, Place))
        continue;
      if (isLeak(Graph, *Reader, Place) ||
          !Reported.insert(variableOf(Place)).second)
        continue;
      Finding &Found = report(Known, *Set, *Reader, Used, Out);
      const Position &First =
          Faults
              .try_emplace({Set->Written->Site->At, Used.Source->At},
                           Found.Warning.Where)
              .first->second;
      if (First != Found.Warning.Where &&
          Set->Written->Site->Parent->contains(Set->Handed->Start))
        Found.Follows = First;
    }
  }
}

} // namespace pooltidy
