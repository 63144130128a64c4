//===- Solver.cpp - Runs a program to a fixed point -----------------------===//

#include "solve/Solver.h"
#include "solve/Interpreter.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace pooltidy {
namespace {

constexpr unsigned MostPasses = 10;
/// Bounds on the instructions evaluated.
constexpr uint64_t StepsForMain = 400'000, StepsForEntry = 30'000,
                   StepsForTask = 60'000, StepsForPass = 1'000'000,
                   StepsForWorld = 1'500'000;

class Solver {
public:
  Solver(Universe &All, ArrayRef<Global *> Statics)
      : All(All), W(All), Statics(Statics) {}

  World &run(std::vector<Function *> Origins, bool AreEntries) {
    W.IsSelective = !All.isSmall();
    W.IsLibrary = AreEntries;
    uint64_t Spent = 0;
    std::pair<size_t, size_t> Last;
    for (unsigned Pass = 1; Pass <= MostPasses; ++Pass) {
      W.beginPass();
      runPass(Origins);
      resolveWaits(W);
      // A costly program keeps turning up small things, which change nothing.
      const std::pair Now{outcome(), W.isThrifty() && Pass >= 3
                                         ? 0
                                         : W.Learned + W.cellCount()};
      const bool IsSettled = Now.first == Last.first &&
                             (Now.second == Last.second || Now.second == 0);
      Last = Now;
      if (IsSettled || (Pass > 1 && !hasPools()) ||
          ((Spent += W.Steps) > StepsForWorld && Pass >= 4))
        break;
      if (W.IsLibrary && W.IsSelective)
        keepInvolved(Origins, Pass == 1);
    }
    return W;
  }

private:
  /// A number that changes with anything that the rules read.
  size_t outcome() const {
    size_t Count = W.Queues.size();
    for (const Activation *Each : W.Activations) {
      Count = mix(Count, Each->Children.size() + Each->Helps.size() +
                             Each->ThreadLocals.size());
      for (const Wait &Waited : Each->Waits)
        for (const Condition &Awaited : Waited.Conditions)
          Count =
              mix(Count, Awaited.Releases.size() + Awaited.cell().IsWatched);
    }
    return Count;
  }

  /// Whether \p Waiter waits twice on one count, as in nesting two leases.
  static bool mayNest(const Activation &Waiter) {
    SmallDenseMap<const Cell *, const Wait *, 4> Counts;
    for (const Wait &Waited : Waiter.Waits)
      for (const Condition &Each : Waited.Conditions)
        if (Each.cell().IsCounter && Waited.What == Wait::Blocks &&
            Counts.try_emplace(&Each.cell(), &Waited).first->second != &Waited)
          return true;
    return false;
  }

  bool hasPools() const {
    return !W.Queues.empty() ||
           any_of(W.Activations, [&](const Activation *Each) {
             return W.IsSelective
                        ? mayNest(*Each) || Each->Options & models::AsTask
                        : !Each->Waits.empty() ||
                              Each->What == Activation::Thread;
           });
  }

  /// Drops the entry points that have nothing to do with any pool. The first
  /// pass has not yet found the pools, so it keeps all that wait or start.
  void keepInvolved(std::vector<Function *> &Entries, bool IsFirstPass) const {
    DenseSet<const Function *> Involved;
    auto Keep = [&](const Activation *Each) {
      while (Each->Parent)
        Each = Each->Parent;
      Involved.insert(Each->Entry);
    };
    auto KeepWriters = [&](Cell &Place) {
      if (Place.Log)
        for (const Write &Each : W.trafficOf(Place).Now)
          Keep(Each.By);
    };
    for (const Queue &Each : W.Queues) {
      KeepWriters(*Each.Place);
      for (const Consumer &Worker : Each.Consumers)
        Keep(Worker.By);
    }
    for (const Activation *Each : W.Activations) {
      if (Each->On || Each->Options & models::AsTask || mayNest(*Each) ||
          (IsFirstPass && (Each->What == Activation::Thread ||
                           count_if(Each->Waits, [](const Wait &Waited) {
                             return Waited.What == Wait::Blocks;
                           }) > 1)))
        Keep(Each);
      for (const Wait &Waited : Each->Waits)
        for (const Condition &Awaited : Waited.Conditions)
          if (Each->On)
            KeepWriters(Awaited.cell());
    }
    erase_if(Entries,
             [&](const Function *Entry) { return !Involved.contains(Entry); });
  }

  void runPass(std::vector<Function *> &Origins) {
    // An entry point that an earlier one has called needs no run of its own.
    erase_if(Origins, [&](Function *Entry) {
      if (W.IsLibrary && !HasChosen && All.wasEntered(*Entry))
        return true;
      if (W.Steps > StepsForPass) {
        if (canCauseFault(*Entry, All))
          All.Limits.insert({Entry->Home->position(Entry->Body->Loc),
                             "too many entry points to follow them all"});
        return true;
      }
      runRoot(*Entry);
      return false;
    });
    HasChosen = true;
    for (bool Progressed = true; Progressed;) {
      Progressed = false;
      // Threads go first, because they may be the workers that tasks need.
      for (size_t Next = 0, Thread = 0; Next < W.Activations.size(); ++Next) {
        for (; Thread < W.Activations.size(); ++Thread)
          if (W.Activations[Thread]->What == Activation::Thread)
            Progressed |= runStarted(*W.Activations[Thread]);
        Progressed |= runStarted(*W.Activations[Next]);
      }
    }
  }

  void runRoot(Function &Entry) {
    Context *Around = &W.Root;
    if (W.IsLibrary && !All.Options.Partial) {
      Around = &W.context(W.Root, Context::Loop, nullptr, nullptr, &Entry);
      Around->Facts->Trips = W.Make.unknownOf(Around, Terms::Callers);
    }
    Activation &Root = W.activation(
        W.context(*Around, Context::Start, nullptr, nullptr, &Entry));
    Root.Entry = &Entry;
    const uint64_t Before = W.Steps;
    Interpreter(W, Root, W.IsLibrary ? StepsForEntry : StepsForMain)
        .runRoot(Entry, Statics);
    Root.HasRun = true;
    Root.Steps = W.Steps - Before;
  }

  bool runStarted(Activation &Next) {
    if (Next.HasRun || Next.IsSkipped)
      return false;
    const Consumer *Worker = nullptr;
    if (Next.On)
      for (const Consumer &Each :
           (Next.On->IsModelled ? Next.threads() : Next.On)->Consumers)
        if (!Worker || (Each.By->What == Activation::Thread &&
                        Worker->By->What != Activation::Thread))
          Worker = &Each;
    if (Next.On && !Next.On->IsModelled && !Worker)
      return false;
    if (W.Steps > 2 * StepsForPass) {
      All.Limits.insert({{}, "too many threads and tasks to follow them all"});
      Next.IsSkipped = true;
      return false;
    }
    const uint64_t Before = W.Steps;
    Interpreter(W, Next, StepsForTask).runStarted(Worker);
    Next.HasRun = true;
    Next.Steps = W.Steps - Before;
    return true;
  }

  Universe &All;
  World W;
  ArrayRef<Global *> Statics;
  bool HasChosen = false;
};

} // namespace

void solve(Universe &All, const Roots &Start,
           function_ref<void(World &)> Judge) {
  for (const Function *Each : Start.Abridged)
    All.Limits.insert({Each->Home->position(Each->Body->Loc),
                       "part of a function was nested too deeply to read"});
  for (Function *Main : Start.Mains)
    Judge(Solver(All, Start.Statics).run({Main}, false));
  std::vector<Function *> Entries = Start.Entries;
  if (!All.LostTrack || All.isSmall())
    erase_if(Entries, [&](const Function *Entry) {
      return All.Calls[*Entry].IsReachedByMain;
    });
  if (!Entries.empty())
    Judge(Solver(All, Start.Statics).run(Entries, true));
}

} // namespace pooltidy
