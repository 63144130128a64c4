//===- ThreadLocalLeak.cpp - pool-thread-local-leak -----------------------===//

#include "graph/Helping.h"
#include "graph/ThreadState.h"
#include "models/Primitives.h"
#include "rules/Rules.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace pooltidy {

/// Whether the thread that ran \p Writer has ended before \p Reader, or the
/// next instance of it, is submitted.
static bool hasNewThread(const Activation &Writer, const Activation &Reader) {
  return Writer.On->Options & models::Renews &&
         Writer.Parent == Reader.Parent &&
         any_of(Writer.Parent->Waits, [&](const Wait &Each) {
           if (Each.Drained != Writer.On || Each.Time < Writer.Submitted.Time)
             return false;
           return &Reader == &Writer
                      ? Each.Site->InnerLoop == Writer.Start->InnerLoop
                      : Each.Time < Reader.Submitted.Time;
         });
}

static bool canFollow(const TaskGraph &Graph, const Executor &Pool,
                      const Activation &Later, const Activation &Earlier) {
  const bool IsAlwaysFirst = Graph.endsBefore(Later, Earlier) ||
                             (Pool.Threads.Count == Graph.Make.One &&
                              Graph.startsBefore(Later, Earlier));
  return !IsAlwaysFirst &&
         !areExclusive(Later.Submitted.Assumed, Earlier.Submitted.Assumed);
}

/// A task that can run on the same thread after \p Writer, and uses \p Place.
static const Activation *findReader(const TaskGraph &Graph,
                                    const Executor &Pool,
                                    const Activation &Writer,
                                    const Cell &Place) {
  const Activation *Itself = nullptr;
  for (const Activation *Reader : Pool.Tasks) {
    if (!staleUse(Graph, *Reader, Place) || hasNewThread(Writer, *Reader))
      continue;
    const bool ShareALoop = Graph.repeatsTogether(*Reader, Writer, *Pool.Place);
    if (Reader == &Writer)
      Itself = ShareALoop ? Reader : nullptr;
    else if (ShareALoop || canFollow(Graph, Pool, *Reader, Writer))
      return Reader;
  }
  return Itself;
}

static void reportLeftBehind(const Narrator &Tell, const Executor &Pool,
                             const Activation &Writer,
                             const ThreadLocalEvent &Set,
                             const Activation &Reader, Verdicts &Out) {
  const Cell &Place = *Set.Place;
  const bool IsOnce = Set.What == ThreadLocalEvent::Initialised;
  const std::string Name = "'" + threadLocalName(Place) + "'";
  const Position Where = Tell.place(Set.Site);
  Finding &Found = Out.add(
      Where,
      "thread-local " + Name +
          (IsOnce ? " is initialised from one task's data, and later tasks on "
                  : " keeps this task's value, and a later task on ") +
          Tell.quoted(*Pool.Place) + (IsOnce ? " read it" : " can read it"));
  Tell.addSubmit(Found, Writer,
                 "task submitted to " + Tell.quoted(*Pool.Place) + " here");
  Tell.addCalls(Found, Set.Site);
  if (&Reader != &Writer)
    Tell.addSubmit(Found, Reader, "later task submitted here");
  const Context *Read =
      firstEvent(Reader, ThreadLocalEvent::Used, &Place)->Source;
  Tell.addCalls(Found, Read);
  addNote(Found, Tell.exactly(Read),
          "a later task reads " + Name + " before writing it");
  addAdvice(Found, IsOnce ? "make it an ordinary local, or key it by the data "
                            "that it is made from"
                          : "restore the old value with a scope guard, or set "
                            "it at the start of every task");
}

static void checkLeftBehind(const Evidence &Known, const Executor &Pool,
                            DenseSet<const Object *> &Reported, Verdicts &Out) {
  for (const Activation *Writer : Pool.Tasks)
    for (const ThreadLocalEvent &Each : Writer->ThreadLocals) {
      const Cell &Place = *Each.Place;
      if ((Each.What != ThreadLocalEvent::Left &&
           Each.What != ThreadLocalEvent::Initialised) ||
          Reported.contains(variableOf(Place)) ||
          isPerThread(Known.Graph, Place))
        continue;
      const ThreadLocalEvent *Set = leakingWrite(Known.Graph, *Writer, Place);
      const Activation *Reader =
          Set ? findReader(Known.Graph, Pool, *Writer, Place) : nullptr;
      if (!Reader)
        continue;
      Reported.insert(variableOf(Place));
      reportLeftBehind(Known.Tell, Pool, *Writer, *Set, *Reader, Out);
    }
}

/// Whether \p Other ends with another value than \p Reread expects.
static bool overwrites(const Activation &Other,
                       const ThreadLocalEvent &Reread) {
  const ThreadLocalEvent *Left =
      firstEvent(Other, ThreadLocalEvent::Left, Reread.Place);
  if (!Left)
    Left = firstEvent(Other, ThreadLocalEvent::Reset, Reread.Place);
  return Left && !Left->Stored->has(Node::HasInherited) &&
         (Left->Stored != Reread.Stored ||
          (Left->Stored->is(Node::Address) &&
           Left->Stored->cell()->IsSummary) ||
          variesByInstance(Other, Left->Stored));
}

/// A task that overwrites it, in the last wait before \p Reread that helps.
static std::pair<const Activation *, const Help *>
findIntruder(const TaskGraph &Graph, const Activation &Waiter,
             const ThreadLocalEvent &Reread) {
  for (const Help &Helped : reverse(Waiter.Helps)) {
    const Executor *Pool = Graph.executorOf(Helped.Of);
    if (!Pool || Helped.Time > Reread.HelpedAt || !isEvident(Waiter, Helped))
      continue;
    for (const Activation *Other : Pool->Tasks)
      if (overwrites(*Other, Reread) &&
          canIntrude(Graph, *Pool, *Other, Waiter, Helped))
        return {Other, &Helped};
    break;
  }
  return {};
}

/// Whether \p Task steps a count in the same variable as \p Place, as each task
/// does from wherever it finds it in a stack or a list of spares.
static bool isStepped(const Activation &Task, const Cell &Place) {
  return any_of(eventsOf(Task, ThreadLocalEvent::Written),
                [&](const ThreadLocalEvent &Each) {
                  return variableOf(*Each.Place) == variableOf(Place) &&
                         Each.Place->Parent &&
                         Each.Site->At->Code == facts::Op::Update;
                });
}

static void checkOverwritten(const Evidence &Known, const Activation &Waiter,
                             DenseSet<const Object *> &Reported,
                             Verdicts &Out) {
  const Narrator &Tell = Known.Tell;
  for (const ThreadLocalEvent &Reread :
       eventsOf(Waiter, ThreadLocalEvent::Reread)) {
    const Cell &Place = *Reread.Place;

    if (Reported.contains(variableOf(Place)) ||
        isPerThread(Known.Graph, Place) || isStepped(Waiter, Place))
      continue;
    auto [Intruder, Helped] = findIntruder(Known.Graph, Waiter, Reread);
    if (!Intruder)
      continue;
    Reported.insert(variableOf(Place));
    const std::string Name = "'" + threadLocalName(Place) + "'";
    const Position Where = Tell.place(Helped->Site, Reread.Site);
    Finding &Found = Out.add(
        Where,
        "this wait can run another task, which overwrites thread-local " +
            Name);
    addNote(Found, Tell.exactly(Reread.Source), Name + " is set here");
    Tell.addSubmit(Found, *Intruder, "the other task is submitted here");
    if (const ThreadLocalEvent *Theirs =
            firstEvent(*Intruder, ThreadLocalEvent::Written, &Place))
      addNote(Found, Tell.exactly(Theirs->Site),
              "it overwrites " + Name + " here");
    addNote(Found, Tell.exactly(Reread.Site),
            Name + " is read here after the wait");
    addAdvice(Found,
              "have every task restore the old value with a scope guard");
  }
}

/// A wait that runs another task shows that task what the waiter has set.
static void checkShown(const Evidence &Known, const Activation &Waiter,
                       DenseSet<const Object *> &Reported, Verdicts &Out) {
  const Narrator &Tell = Known.Tell;
  for (const Exposure &Each : findExposures(Known.Graph, Waiter)) {
    const Cell &Place = *Each.Used->Place;
    if (!Reported.insert(variableOf(Place)).second)
      continue;
    const std::string Name = "'" + threadLocalName(Place) + "'";
    Finding &Found = Out.add(Tell.place(Each.Helped->Site, Each.Set),
                             "this wait can run another task, which reads this "
                             "task's value of thread-local " +
                                 Name);
    addNote(Found, Tell.exactly(Each.Set), Name + " is set here");
    Tell.addSubmit(Found, *Each.Reader, "the other task is submitted here");
    addNote(Found, Tell.exactly(Each.Used->Source),
            "it reads " + Name + " before writing it");
    addAdvice(Found, "set the value aside during the wait, or set it at the "
                     "start of every task");
  }
}

void checkThreadLocalLeak(const Evidence &Known, Verdicts &Out) {
  DenseSet<const Object *> Reported;
  for (const Carrying &Each : Known.Carried)
    Reported.insert(variableOf(*Each.Used->Place));
  for (const Executor &Pool : Known.Graph.Executors)
    if (Pool.ReusesThreads && !Pool.Host)
      checkLeftBehind(Known, Pool, Reported, Out);
  for (const Activation *Waiter : Known.Graph.activations())
    if (!Known.Graph.employerOf(*Waiter)) {
      checkOverwritten(Known, *Waiter, Reported, Out);
      checkShown(Known, *Waiter, Reported, Out);
    }
}

} // namespace pooltidy
