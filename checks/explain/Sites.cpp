//===- Sites.cpp - A verdict for every task and wait ----------------------===//

#include "explain/Sites.h"
#include "graph/Operations.h"
#include <set>

using namespace llvm;

namespace pooltidy {

constexpr StringLiteral Simplify =
    "describe the call with a model, or accept the site with NOLINT";

static Site undecided(Position Where, Site::Kind What, const Twine &Reason,
                      const Twine &Remedy) {
  return {std::move(Where), What, Site::Undecided, Reason.str(), Remedy.str()};
}

static Site cutShort(Position Where, Site::Kind What, const Bound &Hit) {
  Site Made = undecided(std::move(Where), What, Hit.Reason, Simplify);
  Made.IsCutShort = true;
  return Made;
}

/// A site is as bad as it is for its worst caller.
void SiteLedger::add(Site Judged) {
  if (Judged.Where.File.empty())
    return;
  const auto Rank = [](const Site &Each) {
    return std::tuple(Each.Result, Each.IsCutShort, !Each.Steps.empty());
  };
  const auto [Known, IsNew] =
      Sites.try_emplace({Judged.Where, Judged.What}, Judged);
  if (Rank(Judged) > Rank(Known->second))
    Known->second = std::move(Judged);
}

/// Which pool runs \p Task, and the calls from there to \p Reached.
static std::vector<Remark>
stepsTo(const Evidence &Known, const Activation &Task, const Context *Reached) {
  Finding Told;
  if (const Executor *Pool = Known.Graph.executorOf(Task)) {
    addNote(Told, Known.Tell.submitOf(Task),
            "runs on " + Known.Tell.describe(*Pool));
    Known.Tell.addOrigin(Told, *Pool);
  }
  if (Reached)
    Known.Tell.addCalls(Told, Reached);
  return std::move(Told.Notes);
}

static bool isBlocking(const Solution &Solved, const Wait &Waited) {
  return Waited.What != Wait::Endless &&
         (Waited.What != Wait::Polls ||
          (!Waited.Works && !Waited.HasInnerWait &&
           none_of(Waited.Conditions,
                   [&](auto &Each) { return endsItself(Waited, Each); }))) &&
         !Solved.isLeftToTasks(*Waited.By, Waited.Site);
}

void SiteLedger::addTask(const Evidence &Known, const Activation &Task) {
  const Executor *Pool = Known.Graph.executorOf(Task);
  if (!Task.DidWork && !Task.CutBy && !Task.Repeats)
    return;
  for (const Context *Line = Task.Submitted.Site;
       Line && Line->What != Context::Start; Line = Line->Parent)
    Submitting.insert(Line->At);
  const Position Where = Known.Tell.submitOf(Task);
  if (Task.Repeats || Task.IsRedundant)
    return;
  if (const Bound *Hit = Task.CutBy     ? Task.CutBy
                         : Task.HadNews ? Known.Graph.W.StoppedBy
                                        : nullptr)
    return add(cutShort(Where, Site::Task, *Hit));
  if (!Pool)
    return add(undecided(Where, Site::Task,
                         "no thread was found that runs this task",
                         "add the file that makes the pool to the database"));

  Site Judged{Where, Site::Task, Site::Checked};
  Judged.Steps = stepsTo(Known, Task, nullptr);
  bool Waits = false;
  for (const Wait &Each : Task.Waits)
    if (isBlocking(Known.Graph.W, Each)) {
      Waits = true;
      if (const Remark Step{Known.Tell.place(Each), "waits here"};
          !is_contained(Judged.Steps, Step))
        Judged.Steps.push_back(Step);
    }
  Judged.Reason = std::string(Waits ? "each of its waits has its own verdict"
                                    : "it was not seen to wait") +
                  (Task.ThreadLocals.empty()
                       ? ", and it uses no thread-local"
                       : ", and it reads no other task's thread-local state");
  add(std::move(Judged));
}

/// Why \p Waited, which no rule objects to, cannot hold up its pool.
static std::string whySafe(const Evidence &Known, const Wait &Waited,
                           const Executor &Pool, Site &Judged) {
  const TaskGraph &Graph = Known.Graph;
  const Executor *Other = Graph.executorOf(Waited.Drained);
  bool IsOwn = Other == &Pool;
  for (const Condition &Each : Waited.Conditions)
    for (const Write *Release : Each.Releases)
      if (const Executor *On = Graph.executorOf(*Release->By);
          On && Release->By != Waited.By) {
        IsOwn |= &On->host() == &Pool.host();
        Other = On;
        if (const Remark Step{Known.Tell.submitOf(*Release->By),
                              "waits for the task submitted to " +
                                  Known.Tell.quoted(*On->Place) + " here"};
            Judged.Steps.size() < 16 && !is_contained(Judged.Steps, Step))
          Judged.Steps.push_back(Step);
      }
  if (!Other)
    return "no pooled task has to run for it to end";
  if (!IsOwn)
    return "it waits for work on " + Known.Tell.quoted(*Other->Place) +
           ", which can go on without this pool";
  if (!Pool.Threads.Count || Pool.Rejects)
    return "its pool never holds a task back";
  if (!Waited.By->Helps.empty())
    return "it runs queued tasks while it waits";
  if (findStall(Graph, {&Pool}, Waited).Found)
    return "fewer tasks can wait here at once than the pool has threads";
  return "what it waits for has begun by then, or can come from elsewhere";
}

void SiteLedger::addWait(const Evidence &Known, const Wait &Waited) {
  const TaskGraph &Graph = Known.Graph;
  const Activation &Task = *Waited.By;
  const Executor *Pool = Graph.executorOf(Task);
  const auto Leases = find_if(Known.Resources, [&](const ResourcePool &Each) {
    return any_of(Waited.Conditions,
                  [&](auto &Awaited) { return Each.countFor(Awaited); });
  });
  const bool IsAcquire = Leases != Known.Resources.end();
  if ((!Pool && !IsAcquire) || !isBlocking(Graph.W, Waited))
    return;

  const auto HasNoEnd = [&](const Condition &Awaited) {
    return Awaited.Releases.empty() &&
           Graph.Make.ownView(Awaited.Test) != Graph.Make.Zero;
  };
  const bool Recurs =
      any_of(Task.Children, [](auto *Child) { return Child->Repeats; });
  const Position Where = Known.Tell.place(Waited);
  Site Judged{Where, Site::Wait, Site::Checked};
  if (const Bound *Hit = Known.Starved.CutShort.lookup(&Waited))
    Judged = cutShort(Where, Site::Wait, *Hit);
  else if (IsUndercounted &&
           (IsAcquire
                ? Leases->IsEstablished && Leases->MostHeld != Graph.Make.One
                : Pool->Threads.Count && !Pool->Rejects &&
                      findStall(Graph, {Pool}, Waited).Found))
    Judged = cutShort(Where, Site::Wait, bounds::Repeats);
  else if (!IsAcquire && Task.root().From == Activation::Unseen &&
           Pool->canStarve() && findStall(Graph, {Pool}, Waited).Found)
    Judged = undecided(Where, Site::Wait,
                       "it is safe only if few threads call '" +
                           Narrator::shortName(*Task.root().Entry) +
                           "' at once, and its callers are not in view",
                       "give the library that calls it a model");
  else if (Waited.MayEndUnseen)
    Judged = undecided(Where, Site::Wait,
                       "a callback may end it, but it is not known which "
                       "object the callback is given",
                       "give the library that calls it a model");
  else if (Waited.MayHaveNoLimit && !IsAcquire)
    Judged = undecided(Where, Site::Wait,
                       "it waits only if there is a limit, and none is known",
                       "give the limit with --set");
  else if (IsAcquire && !Leases->IsEstablished)
    Judged = undecided(Where, Site::Wait,
                       "it is not known which pool this takes from, or how "
                       "large that is",
                       "declare its size with POOLTIDY_CAPACITY or --set");
  else if (IsAcquire)
    Judged.Reason = Leases->MostHeld == Graph.Make.One
                        ? "no thread holds more than one at a time"
                        : "the pool is large enough for all that hold several";
  else if (!Pool->IsEstablished)
    Judged = undecided(Where, Site::Wait,
                       "not all the threads of " +
                           Known.Tell.quoted(*Pool->Place) + " are in view",
                       "declare them with POOLTIDY_THREADS");
  else if (Pool->IsOneOfMany && !Pool->Rejects && Pool->Threads.Count &&
           Task.Helps.empty() &&
           any_of(Task.Children, [&](const Activation *Child) {
             return Child->JoinSite == Waited.Site &&
                    Graph.runsOn(*Child, *Pool);
           }))
    Judged = undecided(
        Where, Site::Wait,
        "a loop makes several pools like " + Known.Tell.quoted(*Pool->Place) +
            ", and it is not known whether this waits for its own",
        "accept the site with NOLINT if it never does");
  else if (Waited.What == Wait::Blocks && !Recurs &&
           all_of(Waited.Conditions, HasNoEnd))
    Judged =
        undecided(Where, Site::Wait, "nothing was found that ends this wait",
                  "add the code that ends it to the database, or give the "
                  "library that does a model");
  Judged.Steps = stepsTo(Known, Task, Waited.Site);
  if (Judged.Reason.empty())
    Judged.Reason = whySafe(Known, Waited, *Pool, Judged);
  add(std::move(Judged));
}

void SiteLedger::addGap(const Evidence &Known, const Activation &By,
                        const Gap &Missed) {
  // That is charged to the waits whose verdict rests on a count.
  if (Missed.Hit == &bounds::Repeats || Missed.Why == Gap::MayReset)
    return;
  const Survey &Map = All.Map;
  const auto *Waits = find_if(
      Missed.Targets, [&](const Function *Each) { return Map.mayWait(*Each); });
  const auto *Uses = find_if(Missed.Targets, [&](const Function *Each) {
    return Map.mayUseThreadLocal(*Each);
  });
  const bool MayWait = Waits != Missed.Targets.end() || Missed.Targets.empty();
  const bool IsHarmless = !MayWait && Uses == Missed.Targets.end();
  const Position Where = Known.Tell.place(Missed.Site);
  if (Missed.Hit && (!By.On || !IsHarmless))
    return add(cutShort(Where, By.On ? Site::Wait : Site::Task, *Missed.Hit));
  if (Missed.Why == Gap::Elsewhere || IsHarmless ||
      (!By.On && Missed.Why != Gap::Ambiguous))
    return;

  const std::string Name =
      Missed.Named ? "'" + Narrator::shortName(*Missed.Named) + "'" : "";
  Site Judged = undecided(Where, Site::Wait, "", "");
  if (Missed.Why == Gap::Ambiguous) {
    Judged.Reason = "several files define " + Name;
    Judged.Remedy = "analyse one program at a time, with --target";
  } else {
    Judged.Reason =
        (Missed.Why == Gap::NoModel ? Name + " has no model"
         : Missed.Named
             ? "it is not known which class's " + Name + " this calls"
             : "it is not known which function this calls") +
        "; it may run '" + Narrator::shortName(MayWait ? **Waits : **Uses) +
        (MayWait ? "', which can wait" : "', which uses a thread-local");
    Judged.Remedy = Missed.Why == Gap::NoModel
                        ? "give it a model"
                        : "add the code that makes it to the database, or give "
                          "the library that returns it a model";
  }
  Judged.Steps = stepsTo(Known, By, Missed.Site);
  add(std::move(Judged));
}

void SiteLedger::add(const Evidence &Known) {
  const Solution &Solved = Known.Graph.W;
  Solved.forEachCall([&](const Context &Call) { Made.insert(Call.At); });
  for (const Channel &Each : Solved.Channels)
    if (!is_contained(Queues, Each))
      Queues.push_back(Each);
  IsUndercounted = any_of(Solved.Activations, [](const Activation *Each) {
    return is_contained(map_range(Each->Gaps, std::mem_fn(&Gap::Hit)),
                        &bounds::Repeats);
  });
  for (const Activation *Each : Solved.Activations) {
    if (Each->On)
      addTask(Known, *Each);
    else if (Each->CutBy)
      add(cutShort(Each->Parent
                       ? Known.Tell.submitOf(*Each)
                       : Each->Entry->Home->position(Each->Entry->Body->Loc),
                   Site::Task, *Each->CutBy));
    for (const Wait &Waited : Each->Waits)
      addWait(Known, Waited);
    for (const Gap &Missed : Each->Gaps)
      addGap(Known, *Each, Missed);
  }
}

void SiteLedger::addUnreached(const CodePoint &Submit) {
  Read.insert(Submit.In);
  const Position Where = Submit.position();
  if (Submitting.contains(Submit.At) || Sites.contains({Where, Site::Task}))
    return;
  const Survey &Map = All.Map;
  const ArrayRef<Function *> Tasks = Map.Callables.givenTo(*Submit.At);
  const bool IsMade = Made.contains(Submit.At);
  if (Tasks.empty() && IsMade && Submit.In->is(facts::Callee::Destructor))
    return;
  if (!Tasks.empty() && none_of(Tasks, [&](const Function *Each) {
        return Map.mayWait(*Each) || Map.mayUseThreadLocal(*Each);
      }))
    return add({Where, Site::Task, Site::Checked,
                "nothing that it can call waits or uses a thread-local"});
  add(IsMade ? undecided(Where, Site::Task,
                         "it is not known which pool this task goes to",
                         "add the file that makes the pool to the database, or "
                         "give its library a model")
             : undecided(Where, Site::Task, "no way to this line was found",
                         "add the code that leads here to the database, or "
                         "accept the site with NOLINT if it is never run"));
}

std::vector<Site> SiteLedger::finish(ArrayRef<Finding> Findings) {
  const Survey &Map = All.Map;
  std::vector<CodePoint> Submits = Map.modelledSubmits();
  for (const Channel &Each : Queues)
    append_range(Submits, Map.submitsTo(Each));
  for (const CodePoint &Each : Submits)
    addUnreached(Each);
  for (Function *Each : All.Whole.definitions())
    if (Each->is(facts::Callee::Abridged))
      add(cutShort(Each->Home->position(Each->Body->Loc), Site::Wait,
                   bounds::Nesting));

  for (const Finding &Found : Findings) {
    if (!StringRef(Found.Check).starts_with("pool-"))
      continue;
    const auto Blame = [&](const Position &Where, Site::Kind What) {
      if (const auto Known = Sites.find({Where, What}); Known != Sites.end())
        Known->second = {Where, What,  Site::Faulty, Found.Warning.Text,
                         "",    false, Found.Notes};
    };
    Blame(Found.Warning.Where, Site::Wait);
    Blame(Found.Warning.Where, Site::Task);
    if (!Found.Notes.empty())
      Blame(Found.Notes.front().Where, Site::Task);
  }
  std::vector<Site> Judged;
  for (Site &Each : make_second_range(Sites))
    Judged.push_back(std::move(Each));
  return Judged;
}

std::vector<Term> doubtsOf(const Evidence &Known, const Verdicts &Judged) {
  std::set<Position> Mentioned;
  for (const Finding &Found : Judged.Findings)
    if (StringRef(Found.Check).starts_with("pool-")) {
      Mentioned.insert(Found.Warning.Where);
      for (const Remark &Note : Found.Notes)
        Mentioned.insert(Note.Where);
    }
  std::vector<Term> Doubts;
  if (Mentioned.empty())
    return Doubts;
  const auto AddWay = [&](const Event &Reached) {
    append_range(Doubts, factsSince(Reached.Assumed, nullptr));
    for (const Context *Loop = Reached.Site->InnerLoop; Loop;
         Loop = Loop->Parent->InnerLoop)
      Doubts.push_back(Loop->Facts->Trips);
  };
  for (const Activation *Each : Known.Graph.W.Activations) {
    const bool IsBlamed =
        any_of(Judged.Faulty, [&](auto Edge) { return Edge.From == Each; }) ||
        (Each->Parent && Mentioned.contains(Known.Tell.submitOf(*Each)));
    if (!IsBlamed)
      continue;
    if (Each->Parent)
      AddWay(Each->Submitted);
    for (const Wait &Waited : Each->Waits)
      if (Mentioned.contains(Known.Tell.place(Waited)) ||
          Mentioned.contains(Narrator::exactly(Waited.Site)))
        AddWay(Waited);
    for (const ThreadLocalEvent &Touched : Each->ThreadLocals)
      if (Mentioned.contains(Narrator::exactly(Touched.Site)) ||
          (Touched.Source &&
           Mentioned.contains(Narrator::exactly(Touched.Source))))
        AddWay(Touched);
  }
  for (const Executor &Pool : Known.Graph.Executors)
    Doubts.push_back(Pool.Threads.Count);
  return Doubts;
}

} // namespace pooltidy
