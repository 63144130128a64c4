//===- Solver.cpp - Runs one query to a fixed point -----------------------===//

#include "solve/Solver.h"
#include "solve/Exploration.h"

using namespace llvm;

namespace pooltidy {

/// How many calls deep a size is traced through functions too costly to enter.
constexpr unsigned MostSizeRefinements = 3;
/// Once passes have taken this many steps, only news of a pool is worth
/// another.
constexpr uint64_t Costly = 8'000'000;

std::vector<Problem> problemsOf(const Universe &All) {
  const Survey &Map = All.Map;
  static const Group Nothing;
  std::vector<Problem> Found;
  for (const Group &Sites :
       Map.Groups.empty() ? ArrayRef(Nothing) : ArrayRef(Map.Groups)) {
    CallGraph::Set Leads = Map.Calls.reaching(Sites.Members, CallGraph::Makes);
    for (const CallGraph::Vertex Each : All.Declared)
      Map.Calls.addReaching(Leads, Each, CallGraph::Makes);
    const auto LeadsThere = [&](const Function *Code) {
      return Leads.test(Map.Calls[*Code]);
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

bool Solver::isCostly() const { return Effort > Costly; }

const Solution &Solver::solve() {
  // Large programs keep showing loops new cells to change, and more to track,
  // to no effect.
  constexpr unsigned PassesForLoops = 4, PassesForPools = 3;
  const auto Shown = [&](bool OfPools) {
    return Submits.size() +
           (OfPools ? PoolFacts.size() + Queues.size()
                    : Facts.size() + W.LazyStarts.size() + W.Recognised);
  };
  unsigned Fruitless = 0;
  bool IsUnsettled = true;
  W.StoppedBy = nullptr;
  for (unsigned Pass = 1; IsUnsettled; ++Pass) {
    if (Pass > bounds::Passes.Most || Effort > bounds::Effort.Most) {
      W.StoppedBy =
          Pass > bounds::Passes.Most ? &bounds::Passes : &bounds::Effort;
      break;
    }
    const bool IsCostly = isCostly() && W.Pass + 1 >= PassesForLoops;
    const size_t ShownBefore = Shown(IsCostly), Learned = W.Learned,
                 Generation = Asked.generation(), Ran = W.Activations.size();
    W.beginPass();
    runPass();
    resolveWaits(W);
    trackAwaited();
    trackLocks();
    refineSizes();
    findSubmits();
    gatherFacts();
    Effort += W.Steps;
    const bool IsFruitless = Shown(IsCostly) == ShownBefore;
    // What has only now run has not yet met the writes of the others.
    const bool HasGrown =
        Asked.generation() != Generation || W.Activations.size() > Ran;
    const bool MayShowMore =
        Pass == 1 ||
        (!IsCostly && (Pass < PassesForLoops ? W.Learned != Learned || HasGrown
                                             : HasGrown && Fruitless < 2));
    IsUnsettled = (!IsFruitless || MayShowMore) &&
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

void Solver::runPass() {
  const size_t QueuesBefore = W.Recognised;
  const auto InitialiserOf = [](const Global *Variable) {
    return Variable->Home->function(Variable->Facts->Initialiser);
  };
  Statics.clear();
  RunThisPass.clear();
  TwinsOf.clear();
  for (Global *Variable : All.Map.Statics)
    if (Asked.needs(*InitialiserOf(Variable)) ||
        All.Annotations.contains(Variable))
      Statics.push_back(Variable);

  if (Main)
    runRoot(*Main, Activation::Main);
  else if (!Statics.empty())
    runRoot(*InitialiserOf(Statics.front()), Activation::Statics);
  for (Function *Entry : Entries)
    if (!W.Entered.lookup(Entry).IsOnOwnObject &&
        (Asked.leadsToSite(*Entry) || Asked.changesTracked(*Entry)))
      runRoot(*Entry, Activation::Caller);
  // What a queue that has only now been recognised runs is not unreached.
  do
    runAllStarted();
  while (W.Recognised == QueuesBefore &&
         (runFurtherRoots() || runTowardsSubmits()));

  for (const Global *Variable : All.Map.Statics)
    if (!W.Entered.contains(InitialiserOf(Variable)))
      W.Unseen.add(*InitialiserOf(Variable), nullptr);
}

/// Runs what only unseen code calls, and what a bound kept from being entered.
bool Solver::runFurtherRoots() {
  SetVector<Function *> Unreached;
  const auto AddIfMade = [&](Function *Each) {
    if ((W.wasMade(Each) ||
         (Each->is(facts::Callee::Virtual) && W.wasMade(Each->owner()))) &&
        (Main || !W.Shared.Run.contains(Each) || W.WasRoot.contains(Each)))
      Unreached.insert(Each);
  };
  for_each(All.Map.Callbacks, AddIfMade);
  // A call that was seen to run some callbacks may run the others too.
  for (const auto [At, In] : W.Dispatched)
    for_each(All.Map.Calls.targetsOf(*In, *At), AddIfMade);
  for (const Activation *Each : W.Activations)
    for (const Gap &Missed : Each->Gaps)
      if (Missed.Hit == &bounds::CallDepth)
        Unreached.insert_range(Missed.Targets);
  // Another root may start a thread, whose body then needs no run of its own.
  auto Roots = Unreached.takeVector();
  const auto Bodies = std::ranges::stable_partition(Roots, [&](Function *Each) {
    return none_of(All.Map.Starts, [&](const StartSite &Start) {
      return is_contained(Start.Runs, Each);
    });
  });
  bool RanAny = false;
  for (Function *&Each : Roots) {
    if (RanAny && &Each == Bodies.begin())
      break;
    if (W.Entered.contains(Each) || !Each->Body || Each->Model)
      continue;
    if (All.Options.Partial || !Asked.needs(*Each)) {
      if (!All.Map.Calls.isLinkedTo(*Each, CallGraph::Calls))
        W.Unseen.add(*Each, nullptr);
      continue;
    }
    W.WasRoot.insert(Each);
    W.Entered.try_emplace(Each);
    runRoot(*Each, Activation::Unseen);
    RanAny = true;
  }
  return RanAny;
}

/// Adds the lines that submit to the queues that this pass has recognised.
void Solver::findSubmits() {
  const auto Add = [&](ArrayRef<CodePoint> Found) {
    for (const CodePoint &Each : Found)
      if (Asked.leadsToSite(*Each.In) &&
          W.SubmitsReached.try_emplace(Each.At, W.Pass).second)
        Submits.push_back(Each);
  };
  const auto AddQueue = [&](const Channel &Each) {
    if (!Each.IsQueue || is_contained(Queues, Each))
      return;
    Queues.push_back(Each);
    Add(All.Map.submitsTo(Each));
  };
  if (Queues.empty() && Submits.empty())
    Add(All.Map.modelledSubmits());
  for_each(All.Map.Channels, AddQueue);
  for (const Queue &Each : W.Queues)
    if (const std::optional<Channel> Own = channelOf(Each))
      AddQueue(*Own);
}

/// A submit that is still unreached may lie behind a pointer that was null, or
/// a container that was empty, only for the objects that happened to be seen.
/// So the nearest function that did run is run again, on unknown ones.
bool Solver::runTowardsSubmits() {
  const CallGraph &Calls = All.Map.Calls;
  for (const CodePoint &Submit : Submits) {
    if (W.SubmitsReached[Submit.At] == W.Pass || All.Options.Partial)
      continue;
    SmallSetVector<Function *, 16> Above;
    Above.insert(Submit.In);
    for (size_t Next = 0; Next < Above.size(); ++Next) {
      Function &Caller = *Above[Next];
      if (!W.Entered.contains(&Caller)) {
        for (const auto [Outer, How] : Calls.callers(Calls[Caller]))
          if (How == CallGraph::Calls && Calls.functionAt(Outer))
            Above.insert(Calls.functionAt(Outer));
        continue;
      }
      Asked.pursue(*Submit.In);
      // What main or a constructor sets up, it has set up already.
      if (&Caller == Main || Caller.is(facts::Callee::Constructor) ||
          !RunThisPass.insert(&Caller).second)
        break;
      runRoot(Caller, Activation::Again);
      return true;
    }
  }
  return false;
}

void Solver::runRoot(Function &Entry, Activation::Origin From) {
  RunThisPass.insert(&Entry);
  Context *Around = &W.Root;
  if (From == Activation::Caller && !All.Options.Partial) {
    Around = &W.context(W.Root, Context::Loop, nullptr, nullptr, &Entry);
    Around->Facts->Trips = W.Make.unknownOf(Around, Node::Callers);
  }
  Activation &Root = W.activation(
      W.context(*Around, Context::Start, nullptr, nullptr, &Entry));
  Root.Entry = &Entry;
  Root.From = From;
  if (W.Steps > bounds::QuerySteps.Most) {
    Root.CutBy = &bounds::QuerySteps;
    return;
  }
  const uint64_t Before = W.Steps;
  Exploration(W, Root).runRoot(
      W.Activations.size() == 1 ? ArrayRef(Statics) : ArrayRef<Global *>());
  Root.HasRun = true;
  Root.Steps = W.Steps - Before;
}

void Solver::runAllStarted() {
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

/// Whether \p Task would only show again what those from its line have shown.
/// More are run of those that wait or are waited for, to count them.
static bool isRedundant(const Activation &Task, const Solver::Twins &Earlier) {
  constexpr unsigned Enough = 2;
  constexpr uint64_t ForHarmless = 4'000, ForWaiters = 60'000,
                     ForAwaited = 240'000;
  const bool IsAwaited = Task.Parent->isInTask() &&
                         any_of(Task.Parent->Waits, [&](const Wait &Each) {
                           return Each.Time > Task.Submitted.Time;
                         });
  return Task.On && Earlier.Count >= Enough &&
         Earlier.Steps > (IsAwaited             ? ForAwaited
                          : Earlier.AreHarmless ? ForHarmless
                                                : ForWaiters);
}

bool Solver::runStarted(Activation &Next) {
  if (Next.HasRun || Next.Repeats || Next.CutBy || Next.IsRedundant)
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
  if (W.Steps > bounds::QuerySteps.Most) {
    Next.CutBy = &bounds::QuerySteps;
    return false;
  }
  Twins &Earlier = TwinsOf[{Next.Signature, Next.On}];
  if (isRedundant(Next, Earlier)) {
    Next.IsRedundant = Next.DidWork = true;
    return false;
  }
  const uint64_t Before = W.Steps;
  Exploration(W, Next, Worker).runStarted();
  Earlier.Steps += W.Steps - Before;
  ++Earlier.Count;
  Earlier.AreHarmless &=
      none_of(Next.Waits,
              [](const Wait &Each) {
                return Each.What != Wait::Polls || !Each.Works;
              }) &&
      none_of(Next.ThreadLocals, [](const ThreadLocalEvent &Each) {
        return roleOf(Each.Place->variable()).passesData();
      });
  Next.HasRun = true;
  Next.Steps = W.Steps - Before;
  return true;
}

/// Finds the skipped calls and untracked regions that \p Doubt comes from.
void Solver::explain(Term Doubt, SmallPtrSetImpl<Term> &Seen) {
  if (!Doubt || Doubt->isConstant() || !Seen.insert(Doubt).second)
    return;
  for (Term Part : Doubt->Operands.take_front(
           Doubt->is(Node::Shared) ? 2 : Doubt->Operands.size()))
    explain(Part, Seen);
  if (!Doubt->is(Node::Unknown) || !Doubt->Subject)
    return;
  const Function *Skipped = nullptr;
  if (Doubt->is(Node::Fresh)) {
    Skipped = W.SkippedAt.lookup(Doubt->context()->At);
  } else if (Doubt->is(Node::Overwritten)) {
    W.track(*Doubt->cell());
  } else if (Doubt->is(Node::Contents)) {
    Cell &Place = *Doubt->cell();
    if (Place.Root->Kind == Object::Opaque && Place.isNamedField())
      Asked.trackFromStart(Place.Field);
    Skipped = W.ResultsOf.lookup(Place.Root);
    for (const Cell *Outer = &Place; Outer && !Skipped; Outer = Outer->Parent)
      if (Outer->Built)
        Skipped = W.SkippedAt.lookup(Outer->Built->At);
  }
  if (Skipped)
    Asked.follow(*Skipped);
}

bool Solver::refine(ArrayRef<Term> Doubts) {
  const size_t Before = Asked.generation();
  SmallPtrSet<Term, 32> Seen;
  for (Term Each : Doubts)
    explain(Each, Seen);
  return Asked.generation() != Before;
}

/// Whatever a task waits on is tracked, wherever it may be written.
void Solver::trackAwaited() {
  for (const Activation *Each : W.Activations)
    for (const Wait &Waited : Each->Waits) {
      if (!Each->isInTask() || Waited.Works || Waited.What == Wait::Endless)
        continue;
      bool IsLibrarys = true, IsHanded = false;
      for (const Condition &Awaited : Waited.Conditions) {
        W.track(Awaited.cell());
        IsLibrarys &= !Awaited.cell().isNamedField();
        IsHanded |=
            Awaited.cell().Root->Maker != Each || Awaited.Releases.empty();
      }
      // What a task makes for its own children, nobody else signals.
      if (IsLibrarys && (IsHanded || Waited.Conditions.empty()))
        Asked.trackSignals();
    }
}

/// Whoever holds a mutex while pooled work runs may keep that work out.
void Solver::trackLocks() {
  const auto Track = [&](ArrayRef<const Locking *> Held) {
    for (const Locking *Each : Held) {
      Cell &Mutex = W.cell(Each->Mutex->Id);
      if (std::exchange(W.learn(Mutex).IsHeldLong, true))
        continue;
      bool IsFirst = true;
      forEachRegion(Mutex, [&](Region Within, Cell &) {
        if (std::exchange(IsFirst, false))
          Asked.trackLocks(Within);
      });
    }
  };
  for (const Activation *Each : W.Activations) {
    for (const Wait &Waited : Each->Waits)
      if (Waited.Drained ||
          any_of(Waited.Conditions,
                 [](const Condition &Awaited) {
                   return any_of(Awaited.Releases, [](const Write *Release) {
                     return Release->By->On;
                   });
                 }) ||
          any_of(Each->Children, [&](const Activation *Child) {
            return Child->On && Child->JoinSite == Waited.Site;
          }))
        Track(W.locksHeld(Waited));
    for (const Help &Helped : Each->Helps)
      Track(W.locksHeld(*Each, Helped, Helped.PerThread));
  }
}

/// A pool's queue is always tracked, and its size is always wanted.
void Solver::refineSizes() {
  std::vector<Term> Sizes;
  for (const Queue &Each : W.Queues) {
    if (!Each.IsModelled && roleOf(*Each.Place).Work == &Each)
      W.track(*Each.Place);
    Sizes.push_back(Each.Threads.Known);
    for (const Consumer &Worker : Each.Consumers)
      if (const Context *Loop = Worker.By->Start->InnerLoop)
        Sizes.push_back(Loop->Facts->Trips);
  }
  for (const Value Capacity : make_second_range(W.Capacities))
    Sizes.push_back(Capacity.Known);
  if (SizeRefinements < MostSizeRefinements)
    SizeRefinements += refine(Sizes);
}

} // namespace pooltidy
