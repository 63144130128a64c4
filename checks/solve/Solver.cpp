//===- Solver.cpp - Runs a program to a fixed point -----------------------===//

#include "solve/Solver.h"
#include "solve/Interpreter.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;
using pooltidy::facts::Callee;

namespace pooltidy {
namespace {

constexpr unsigned MostPasses = 10;
/// Bounds on the instructions evaluated.
constexpr uint64_t StepsForMain = 400'000, StepsForEntry = 30'000,
                   StepsForTask = 60'000, StepsForPass = 1'000'000,
                   StepsForWorld = 1'500'000;
/// In a large library, the entry points that matter lie this few calls from a
/// thread, a wait or a signal.
constexpr unsigned NearEntry = 4;

class Solver {
public:
  explicit Solver(Universe &All) : All(All), W(All) {
    for (Module *Home : All.Whole.modules())
      for (auto [Entry, Variable] : enumerate(Home->Facts.Globals))
        if (Variable.Initialiser &&
            !(Variable.Flags & facts::Global::ThreadLocal) &&
            Home->global(Entry)->Facts == &Variable &&
            startsSomething(*Home->function(Variable.Initialiser)))
          Statics.push_back(Home->global(Entry));
  }

  World &run(std::vector<Function *> Roots, bool AreEntries) {
    W.IsSelective = !All.isSmall();
    uint64_t Spent = 0;
    std::pair<size_t, size_t> Last;
    for (unsigned Pass = 1; Pass <= MostPasses; ++Pass) {
      W.beginPass();
      runPass(Roots, AreEntries);
      resolveWaits(W);
      // A large program keeps turning up small things, which change nothing.
      const std::pair Now{outcome(), W.IsSelective && Pass >= 3
                                         ? 0
                                         : W.Learned + W.cellCount()};
      const bool IsSettled = Now.first == Last.first &&
                             (Now.second == Last.second || Now.second == 0);
      Last = Now;
      if (IsSettled || (Pass > 1 && !hasPools()) ||
          ((Spent += W.Steps) > StepsForWorld && Pass >= 4))
        break;
      if (AreEntries && W.IsSelective)
        keepInvolved(Roots, Pass == 1);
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

  /// Other statics are initialised when they are first named.
  bool startsSomething(Function &Initialiser) const {
    return Initialiser.Body &&
           (All.Calls[Initialiser].Distance != CallGraph::Far ||
            any_of(Initialiser.instructions(),
                   [&](const facts::Instruction &Step) {
                     return Step.Code == facts::Op::Call && All.isSmall() &&
                            Step.Subject &&
                            Initialiser.Home->function(Step.Subject)->Body;
                   }));
  }

  void runPass(std::vector<Function *> &Roots, bool AreEntries) {
    // An entry point that an earlier one has called needs no run of its own.
    erase_if(Roots, [&](Function *Entry) {
      if (AreEntries && !HasChosen && All.planOf(*Entry).VisitedInPass)
        return true;
      if (W.Steps > StepsForPass) {
        All.Limits.insert({Entry->Home->position(Entry->Body->Loc),
                           "too many entry points to follow them all"});
        return true;
      }
      runRoot(*Entry, AreEntries);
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

  void runRoot(Function &Entry, bool IsEntry) {
    Context *Around = &W.Root;
    if (IsEntry && !All.Options.Partial) {
      Around = &W.context(W.Root, Context::Loop, nullptr, nullptr, &Entry);
      Around->Facts->Trips = W.Make.symbol(Node::Unknown, Around, 3);
    }
    Activation &Root = W.activation(
        W.context(*Around, Context::Start, nullptr, nullptr, &Entry));
    Root.Entry = &Entry;
    const uint64_t Before = W.Steps;
    Interpreter(W, Root, IsEntry ? StepsForEntry : StepsForMain)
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
  std::vector<Global *> Statics;
  bool HasChosen = false;
};

/// What code outside the program may call, callers before their callees.
std::vector<Function *> entryPoints(Universe &All) {
  std::vector<Function *> Entries;
  for (Function *Each : All.Whole.definitions()) {
    const CallGraph::Summary &Known = All.Calls[*Each];
    // An override is reached through its base, whatever its own linkage.
    const bool IsHidden = Each->is(Callee::Internal | Callee::Inline) &&
                          !(Each->is(Callee::Virtual) &&
                            Each->is(Callee::Internal) && !All.Options.Partial);
    if (IsHidden || Each->is(Callee::Synthetic | Callee::Destructor) ||
        Each->Model || is_contained(All.Calls.mains(), Each) ||
        Known.Distance == CallGraph::Far)
      continue;
    if (Known.IsReachedByMain && !(All.LostTrack && !All.isSmall()))
      continue;
    if (All.isSmall() ? !Each->is(Callee::Private) || Each->is(Callee::Virtual)
                      : Known.Distance <= NearEntry)
      Entries.push_back(Each);
  }
  stable_sort(Entries, [&](const Function *Left, const Function *Right) {
    auto Rank = [&](const Function *Entry) {
      const CallGraph::Summary &Known = All.Calls[*Entry];
      // Those that start work go first, in case there is no time for all.
      return std::tuple(Known.ToStart <= NearEntry && !All.isSmall(),
                        !Known.IsCalled, Known.Distance);
    };
    return Rank(Left) > Rank(Right);
  });
  return Entries;
}

} // namespace

void solve(Universe &All, function_ref<void(World &)> Judge) {
  for (Function *Main : All.Calls.mains())
    if (All.isSmall() || All.Calls[*Main].Distance != CallGraph::Far)
      Judge(Solver(All).run({Main}, false));
  if (const std::vector<Function *> Entries = entryPoints(All);
      !Entries.empty())
    Judge(Solver(All).run(Entries, true));
}

} // namespace pooltidy
