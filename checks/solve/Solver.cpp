//===- Solver.cpp - Runs one query to a fixed point -----------------------===//

#include "solve/Solver.h"

using namespace llvm;

namespace pooltidy {

/// Once passes have taken this many steps, only news of a pool is worth
/// another.
constexpr uint64_t Costly = 8'000'000;
/// A pass of fewer steps is worth making for whatever the last has learned.
constexpr uint64_t Cheap = 200'000;

std::vector<Problem> problemsOf(const Universe &All) {
  const Survey &Map = All.Map;
  static const Group Nothing;
  std::vector<Problem> Found;
  for (const Group &Sites :
       Map.Groups.empty() ? ArrayRef(Nothing) : ArrayRef(Map.Groups)) {
    Leads ToSites = Sites.leads(Map.Calls);
    ToSites.add(All.Declared);
    const auto LeadsThere = [&](const Function *Code) {
      return ToSites.contains(*Code);
    };
    const bool HasStatic = any_of(Map.Statics, [&](const Global *Variable) {
      return LeadsThere(Variable->Home->function(Variable->Facts->Initialiser));
    });
    for (Function *Main : Map.Mains)
      if (HasStatic || LeadsThere(Main))
        Found.push_back({&Sites, Main});
    if ((HasStatic && Map.Mains.empty()) || any_of(Map.Entries, LeadsThere))
      Found.push_back({&Sites, nullptr});
  }
  if (Found.empty())
    Found.push_back({&Nothing, nullptr});
  return Found;
}

Solver::Solver(Session &Shared, Problem Given)
    : All(Shared.All), Main(Given.Main),
      Asked(All.Map, *Given.Sites, All.Declared),
      W(Shared, Asked, /*IsLibrary=*/!Main) {
  if (Main)
    return;
  // Callers go first, since an entry point that another has called needs no
  // run of its own.
  const CallGraph &Calls = All.Map.Calls;
  Entries = All.Map.Entries;
  stable_sort(Entries, [&](const Function *Left, const Function *Right) {
    const auto Rank = [&](const Function *Entry) {
      return std::tuple(!Calls.isLinkedTo(*Entry, CallGraph::Names),
                        Calls.costOf(*Entry));
    };
    return Rank(Left) > Rank(Right);
  });
  Entries.insert(Entries.begin(), All.Map.SetUps.begin(), All.Map.SetUps.end());
}

/// Adds what this pass shows the rules to all that earlier ones have. Lines and
/// pools name each fact, so there are only so many.
void Solver::gatherFacts() {
  for (Activation *Each : W.Activations) {
    const uint64_t Own =
        mix(mix(Each->Signature, Each->Entry), kindOf(Each->On));
    const auto Add = [&](uint64_t Fact) { Facts.insert(mix(Own, Fact) >> 1); };
    const auto AddForPool = [&](uint64_t Fact) {
      if (Each->On)
        Each->HadNews |=
            PoolFacts.insert(mix(Fact, kindOf(Each->On)) >> 1).second;
    };
    if (Each->Parent)
      Add(Each->DidWork);
    AddForPool(Each->DidWork);
    for (const Help &Helped : Each->Helps)
      Add(mix(1, kindOf(Helped.Of)));
    for (const ThreadLocalEvent &Touched : Each->ThreadLocals) {
      if (Each->Parent)
        Add(mix(mix(Touched.What, Touched.Place->Field), Touched.Site->At));
      AddForPool(mix(Touched.What, Touched.Site->At));
    }
    for (const Wait &Waited : Each->Waits)
      for (const Condition &Awaited : Waited.Conditions) {
        // Outside the pools, only leases and waits for tasks concern a rule.
        if (!Each->isInTask() &&
            !(Awaited.cell().IsCounter && Waited.What == Wait::Blocks) &&
            none_of(Awaited.Releases,
                    [](const Write *Release) { return Release->By->On; }))
          continue;
        const uint64_t Test =
            mix(mix(roleOf(Awaited.cell()).IsWatched, Waited.Site->At),
                Awaited.cell().Field);
        Add(Test);
        AddForPool(Test);
        for (const Write *Release : Awaited.Releases) {
          Add(mix(Test, Release->By->Signature));
          AddForPool(mix(Test, kindOf(Release->By->On)));
        }
      }
  }
}

bool Solver::mayHavePools() const {
  return !W.Queues.empty() || !W.Capacities.empty() || !Submits.empty() ||
         any_of(W.Activations, [&](const Activation *Each) {
           return Each->Options & models::AsTask ||
                  any_of(Each->Waits, [&](const Wait &Waited) {
                    return any_of(Waited.Conditions, [&](const Condition &On) {
                      return On.cell().IsCounter && Waited.What == Wait::Blocks;
                    });
                  });
         });
}

static bool hasEndlessTask(const Solution &Solved) {
  return any_of(Solved.Activations, [](const Activation *Each) {
    return Each->On && any_of(Each->Waits, [](const Wait &Waited) {
             return Waited.What == Wait::Endless;
           });
  });
}

bool Solver::isCostly() const { return Effort > Costly; }

const Solution &Solver::solve() {
  // Large programs keep showing loops new cells to change, and more to track,
  // to no effect.
  constexpr unsigned PassesForLoops = 4, PassesForPools = 3;
  const auto Shown = [&](bool OfPools) {
    return Submits.size() + W.LeftOut.size() +
           (OfPools ? PoolFacts.size() + Queues.size()
                    : Facts.size() + W.LazyStarts.size() + W.Recognised.size());
  };
  unsigned Fruitless = 0;
  bool IsUnsettled = true;
  for (unsigned Pass = 1; IsUnsettled; ++Pass) {
    // The next pass would make as many terms as the last.
    W.StoppedBy = Pass > bounds::Passes.Most     ? &bounds::Passes
                  : Effort > bounds::Effort.Most ? &bounds::Effort
                  : W.Make.count() + LastTerms > bounds::Terms.Most
                      ? &bounds::Terms
                      : nullptr;
    if (W.StoppedBy)
      break;
    const bool IsCostly = isCostly() && W.Pass + 1 >= PassesForLoops;
    const size_t ShownBefore = Shown(IsCostly), Learned = W.Learned,
                 Generation = Asked.generation(), Ran = W.Activations.size();
    const size_t TermsBefore = W.Make.count();
    W.beginPass();
    runPass();
    LastTerms = W.Make.count() - TermsBefore;
    resolveWaits(W);
    trackAwaited();
    trackLocks();
    refineSizes();
    findSubmits();
    gatherFacts();
    Effort += W.effort();
    const bool IsFruitless = Shown(IsCostly) == ShownBefore;
    // What has only now run has not yet met the writes of the others.
    const bool HasGrown =
        Asked.generation() != Generation || W.Activations.size() > Ran;
    const bool HasLearned = W.Learned != Learned;
    // A loop is endless only until the write that ends it has been seen.
    const bool MayShowMore =
        Pass == 1 ||
        (!IsCostly &&
         (Pass < PassesForLoops
              ? HasLearned || HasGrown
              : Fruitless < 2 &&
                    (HasGrown || (HasLearned &&
                                  (W.effort() < Cheap || hasEndlessTask(W))))));
    IsUnsettled = (!IsFruitless || MayShowMore || W.WholePass != W.Pass) &&
                  (Pass < PassesForPools || mayHavePools());
    Fruitless = IsFruitless ? Fruitless + 1 : 0;
    if (raw_ostream *Trace = W.Shared.Bench.Trace)
      *Trace << "pass " << W.Pass << ": " << W.Steps << " steps, "
             << W.Activations.size() << " activations, " << Facts.size()
             << " facts, " << Asked.generation() << " tracked\n";
  }
  W.Shared.Run.insert_range(make_first_range(W.Entered));
  return W;
}

} // namespace pooltidy
