//===- Pass.cpp - What one pass runs, and in what order -------------------===//

#include "solve/Exploration.h"
#include "solve/Solver.h"

using namespace llvm;

namespace pooltidy {

/// Whether \p Root, which has made a pool, leaves it for other calls to use.
static bool isStartFunction(const Activation &Root) {
  return Root.From == Activation::Caller && !Root.Parent &&
         !Root.Entry->is(facts::Callee::Method) && Root.Waits.empty() &&
         none_of(Root.Children, std::mem_fn(&Activation::On));
}

void Solver::runPass() {
  const size_t QueuesBefore = W.Recognised.size();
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
  putSetUpFirst(Entries);
  for (Function *Entry : Entries)
    if (!W.Entered.lookup(Entry).IsOnOwnObject &&
        (Asked.leadsToSite(*Entry) || Asked.changesTracked(*Entry)))
      runRoot(*Entry, Activation::Caller);
  // What a queue that has only now been recognised runs is not unreached.
  do
    runAllStarted();
  while (W.Recognised.size() == QueuesBefore &&
         (runFurtherRoots() || runTowardsSubmits()));
  if (W.Recognised.size() == QueuesBefore) {
    W.WholePass = W.Pass;
    findLeftOut();
  }

  for (const Activation *Each : W.Activations)
    if (Each->What == Activation::Thread && !Each->Parent->Parent &&
        Each->Parent->Entry != Main)
      W.Learned += W.SetUp.insert(Each->Parent->Entry);
  for (const Queue &Each : W.Queues)
    if (const Activation *Maker = Each.Place->Root->Maker;
        Maker && isStartFunction(*Maker))
      W.Learned += CalledOnce.insert(Maker->Entry).second;
  for (const Global *Variable : All.Map.Statics)
    if (!W.Entered.contains(InitialiserOf(Variable)))
      W.Unseen.add(*InitialiserOf(Variable), nullptr);
}

/// Finds what only tasks can call, and none did.
void Solver::findLeftOut() {
  const CallGraph &Calls = All.Map.Calls;
  for (const auto [At, In] : W.Dispatched)
    if (W.DispatchedOn.lookup(At))
      for (const Function *Each : Calls.targetsOf(*In, *At))
        if (Asked.matters(*Each) && W.wasMade(*Each) &&
            !W.Entered.lookup(Each).IsInTask &&
            Calls.isCalledOnlyBy(*Each, *In))
          W.LeftOut.insert(Each);
}

/// What makes a pool for the whole program is called before what uses it.
void Solver::putSetUpFirst(MutableArrayRef<Function *> Roots) const {
  std::ranges::stable_partition(
      Roots, [&](Function *Each) { return W.SetUp.contains(Each); });
}

/// Runs what only unseen code calls, and what a bound kept from being entered.
bool Solver::runFurtherRoots() {
  SetVector<Function *> Unreached;
  const auto AddIfMade = [&](Function *Each) {
    if (W.wasMade(*Each) &&
        (Main || !W.Shared.Run.contains(Each) || W.WasRoot.contains(Each)))
      Unreached.insert(Each);
  };
  for_each(All.Map.Callbacks, AddIfMade);
  // So is a method that only the user of its base class calls.
  for (Function *Each : Main ? All.Map.Entries : std::vector<Function *>())
    if (Each->is(facts::Callee::Virtual) && Asked.leadsToSite(*Each) &&
        !All.Map.Calls.isLinkedTo(*Each, CallGraph::Calls))
      AddIfMade(Each);
  // A call that was seen to run some callbacks may run the others too.
  for (const auto [At, In] : W.Dispatched)
    for (Function *Each : All.Map.Calls.targetsOf(*In, *At))
      // A task's wrapper shows nothing outside its pool.
      if (!Each->isGeneric() || !W.DispatchedOn.lookup(At))
        AddIfMade(Each);
  for (const Activation *Each : W.Activations)
    for (const Gap &Missed : Each->Gaps)
      if (Missed.Hit == &bounds::CallDepth)
        Unreached.insert_range(Missed.Targets);
  // Another root may start a thread, whose body then needs no run of its own.
  auto Roots = Unreached.takeVector();
  putSetUpFirst(Roots);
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
    if (!Each.IsQueue || is_contained(W.Channels, Each))
      return;
    W.Channels.push_back(Each);
    if (is_contained(Queues, Each))
      return;
    Queues.push_back(Each);
    Add(All.Map.submitsTo(Each));
  };
  if (Queues.empty() && Submits.empty())
    Add(All.Map.modelledSubmits());
  // An earlier pass's queue may have been ruled out since.
  W.Channels.clear();
  for_each(All.Map.Channels, AddQueue);
  for (const Queue &Each : W.Queues)
    if (const std::optional<Channel> Own = channelOf(Each))
      AddQueue(*Own);
  // A worker shows what it is for even if no task has been seen to come.
  for (const Activation *Each : W.Activations)
    for (const Wait &Idle : Each->Waits)
      for (const Condition &Awaited : Idle.Conditions)
        if (Each->What == Activation::Thread && Idle.What == Wait::Blocks &&
            Awaited.cell().Field == W.Size && Awaited.Test->is(Node::IsZero) &&
            Awaited.Releases.empty())
          if (const auto Own = channelAt(*Awaited.cell().Parent);
              Own && Own->Item && holdsWork(*Own->Item))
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
        // The way to a callback that nothing is seen to call is to register it.
        const bool IsCalled = Calls.isLinkedTo(Caller, CallGraph::Calls);
        for (const auto [Outer, How] : Calls.callers(Calls[Caller]))
          if ((How == CallGraph::Calls ||
               (!IsCalled && How != CallGraph::Makes)) &&
              Calls.functionAt(Outer))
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
  if (From == Activation::Caller && !All.Options.Partial &&
      !CalledOnce.contains(&Entry)) {
    Around = &W.context(W.Root, Context::Loop, nullptr, nullptr, &Entry);
    Around->Facts->Trips = W.Make.unknownOf(Around, Node::Callers);
  }
  Activation &Root = W.activation(
      W.context(*Around, Context::Start, nullptr, nullptr, &Entry));
  Root.Entry = &Entry;
  Root.From = From;
  Root.CutBy = W.exhausted();
  if (Root.CutBy)
    return;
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

/// Whether \p Task would only show again what those from its line have shown,
/// or a callback what its method has. More are run of those that wait or are
/// waited for, to count them.
static bool isRedundant(const Activation &Task, const Solver::Twins &Earlier) {
  constexpr unsigned Enough = 2, EnoughThreads = 8;
  constexpr uint64_t ForHarmless = 4'000, ForWaiters = 60'000,
                     ForAwaited = 240'000;

  if (Task.What == Activation::Thread)
    return Earlier.Count >= EnoughThreads && Earlier.Steps > ForAwaited;
  return (Task.On || Task.Runs.Target) && Earlier.Count >= Enough &&
         Earlier.Steps > (Task.mayBeAwaitedByTask() ? ForAwaited
                          : Earlier.AreHarmless     ? ForHarmless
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
  Next.CutBy = W.exhausted();
  if (Next.CutBy)
    return false;
  // What a task sends to its own pool is not like what others send there.
  const bool IsNested = Next.On && Next.Parent->On == Next.On;
  Twins &Earlier =
      TwinsOf[{Next.Runs.Target ? mix(0, Next.Runs.Target)
                                : mix(mix(Next.Signature + IsNested, Next.Job),
                                      Next.Surroundings),
               Next.On && Next.On->Place->Root->IsStandIn ? kindOf(Next.On)
                                                          : Key(Next.On)}];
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

} // namespace pooltidy
