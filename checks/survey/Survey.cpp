//===- Survey.cpp - What the whole program may do -------------------------===//

#include "survey/Survey.h"
#include "survey/Throwers.h"
#include "llvm/ADT/IntEqClasses.h"

using namespace llvm;
using pooltidy::facts::Callee;
using pooltidy::facts::Instruction;
using pooltidy::facts::Op;
using pooltidy::models::Primitive;

namespace pooltidy {

Survey::Survey(Program &Whole)
    : Hierarchy(Whole), Callables(Whole, Hierarchy, Models),
      Calls(Whole, Hierarchy, Callables), Writes(Calls, Models),
      Waits(findWaits(Calls, Writes, Models)),
      TaskState(findTaskState(Calls, Writes)) {
  findRoots(Whole);
  Wrappers.resize(Calls.size());
  Throwing = findThrowers(Calls);
  for (CallGraph::Vertex Each = 1; Each < Calls.size(); ++Each)
    scanLibraryCalls(Each);
  Waiting.resize(Calls.size());
  for (const WaitSite &Each : Waits)
    if (Each.What != WaitSite::Lasts)
      Calls.addReaching(Waiting, Calls[*Each.In], CallGraph::Calls);
  PerThread = Calls.reaching(ThreadStateUsers, CallGraph::Calls);
  for (const Global *Variable : TaskState)
    for (const CallGraph::Vertex User : Writes.usersOf(*Variable))
      Calls.addReaching(PerThread, User, CallGraph::Calls);
  findSetUps();
  findChannels();
  findGroups();
}

static bool isVisibleOutside(const Function &Code, const Classes &Hierarchy) {
  if (Code.Model || Code.IsCalledElsewhere ||
      Code.is(Callee::Synthetic | Callee::Destructor))
    return false;
  // An override is reached through its base, whatever its own linkage. A
  // private one for a library is that library's to call, as a test's body is.
  if (Code.is(Callee::Virtual))
    return Code.is(Callee::Private)
               ? !Hierarchy.servesLibrary(Code)
               : Code.is(Callee::Internal) || !Code.is(Callee::Inline) ||
                     Code.Body->Loc.File == Code.Home->Facts.MainFile;
  return !Code.is(Callee::Internal | Callee::Inline | Callee::Private);
}

void Survey::findRoots(Program &Whole) {
  for (Function *Each : Whole.definitions())
    if (Each->Name == "main" && !Each->is(Callee::Internal))
      Mains.push_back(Each);
  Live = Calls.reachedFrom(Mains, CallGraph::Names);
  // A virtual call gets only to the classes that are constructed.
  DenseSet<const Type *> Constructed;
  for (const Function *Each : Whole.definitions())
    if (Each->is(Callee::Constructor) && Live.test(Calls[*Each]))
      Constructed.insert(Each->owner());
  for (Function *Each : Whole.definitions()) {
    const bool IsReached =
        Live.test(Calls[*Each]) &&
        (!Each->is(Callee::Virtual) || Each->is(Callee::System) ||
         Constructed.contains(Each->owner()));
    if (!IsReached && isVisibleOutside(*Each, Hierarchy))
      Entries.push_back(Each);
    if (!Calls.isLinkedTo(*Each, CallGraph::Calls) &&
        (Calls.isLinkedTo(*Each, CallGraph::Names) ||
         Hierarchy.servesLibrary(*Each)))
      Callbacks.push_back(Each);
  }
  std::vector<Function *> Roots = Mains;
  append_range(Roots, Entries);
  // Whoever calls a method has made its object.
  for (const Function *Entry : Entries)
    if (Function *Makes =
            Entry->owner() ? Hierarchy.constructorOf(*Entry->owner()) : nullptr)
      Roots.push_back(Makes);
  for (Module *Home : Whole.modules())
    for (auto [Entry, Variable] : enumerate(Home->Facts.Globals))
      if (Variable.Initialiser &&
          !(Variable.Flags & facts::Global::ThreadLocal) &&
          Home->global(Entry)->Facts == &Variable) {
        Statics.push_back(Home->global(Entry));
        Roots.push_back(Home->function(Variable.Initialiser));
      }
  Live = Calls.reachedFrom(Roots, CallGraph::Makes);
}

Global *Survey::onlyObjectOf(const Type &Class) const {
  return find_singleton<Global>(Statics, [&](Global *Each, bool) {
    return !Each->is(facts::Global::Internal) &&
                   Each->Home->type(Each->Facts->Type) == &Class
               ? Each
               : nullptr;
  });
}

void Survey::findSetUps() {
  CallGraph::Set Starting(Calls.size());
  for (const StartSite &Each : Starts)
    if (Each.IsThread)
      Calls.addReaching(Starting, Calls[*Each.In], CallGraph::Calls);
  for (const Function *Main : Mains)
    for (const auto [Called, How] : Calls.callees(Calls[*Main]))
      if (Function *Code = Calls.functionAt(Called);
          Code && How == CallGraph::Calls && Starting.test(Called) &&
          Code->Home != Main->Home &&
          !Code->is(Callee::Method | Callee::Constructor) &&
          isVisibleOutside(*Code, Hierarchy) && !mayWait(*Code) &&
          !is_contained(SetUps, Code))
        SetUps.push_back(Code);
  // So is a method that starts the threads of a global object, given their
  // number.
  const auto IsNumber = [](Parameter Each) {
    return Each.Of && Each.Of->is(facts::TypeKind::Scalar);
  };
  const auto AddIfStarts = [&](Function *Code) {
    if (Code && Code->owner() && Code->is(Callee::Method) &&
        !Code->is(Callee::Constructor) && isLive(*Code) &&
        isVisibleOutside(*Code, Hierarchy) &&
        all_of(Code->parameters(), IsNumber) && onlyObjectOf(*Code->owner()) &&
        !is_contained(Entries, Code) && !is_contained(SetUps, Code))
      SetUps.push_back(Code);
  };
  for (const StartSite &Each : Starts) {
    if (!Each.IsThread)
      continue;
    AddIfStarts(Each.In);
    // A container may make the thread in place.
    if (Each.In->is(Callee::Synthetic | Callee::System))
      for (const auto [Caller, How] : Calls.callers(Calls[*Each.In]))
        AddIfStarts(Calls.functionAt(Caller));
  }
}

void Survey::addWrapper(CallGraph::Vertex Caller, unsigned Depth) {
  constexpr size_t LongestDirect = 160, Longest = 40;
  constexpr unsigned Deepest = 3;
  const Function *Code = Calls.functionAt(Caller);
  if (!Code ||
      Code->instructions().size() > (Depth ? Longest : LongestDirect) ||
      (Depth && Wrappers.test(Caller)))
    return;
  Wrappers.set(Caller);
  for (const auto [Outer, How] : Calls.callers(Caller))
    if (How == CallGraph::Calls && Depth < Deepest)
      addWrapper(Outer, Depth + 1);
}

/// Whether \p Step takes callables out of a member, as a loop does that has no
/// wait of its own.
static bool drainsCallables(const Function &Code, const Instruction &Step,
                            const ModelledCall &Does) {
  const Type *Container = Code.Home->function(Step.Subject)->owner();
  return Does.uses(Primitive::Swap, Primitive::PopFront) && Container &&
         !Container->IsCallable && Container->element() &&
         isCallable(Container->element()) && Code.is(Callee::Method) &&
         !Code.is(Callee::System | Callee::Destructor);
}

void Survey::scanLibraryCalls(CallGraph::Vertex Caller) {
  const auto Note = [&](const ModelledCall &Does) {
    const auto Add = [&](std::vector<CallGraph::Vertex> &Users) {
      if (Users.empty() || Users.back() != Caller)
        Users.push_back(Caller);
    };
    if (Does.usesExecutor() || Does.uses(Primitive::Callback))
      Add(ExecutorUsers);
    if ((Does.waits() && !Does.BlocksOnce) || Does.uses(Primitive::Resources) ||
        (Does.uses(Primitive::Signal) && (Does.Assigns || Does.puts())))
      Add(SignalUsers);
    if (Does.uses(Primitive::Resources) || Does.Steps ||
        (Does.waits() && Does.takes()) ||
        (Does.uses(Primitive::Signal) && Does.puts()))
      Add(CountUsers);
    if (Does.uses(Primitive::PerThread) && !Does.uses(Primitive::Consult))
      Add(ThreadStateUsers);
  };
  Function *Code = Calls.functionAt(Caller);
  if (const Function *Destroys = Calls.modelAt(Caller))
    Note(Models[*Destroys]);
  if (!Code)
    return;
  for (const Instruction &Step : Code->instructions()) {
    if (Step.Code == Op::Throw && Step.Subject)
      Exceptions.insert(Code->Home->type(Step.Subject));
    if (Step.Code != Op::Call || !Step.Subject)
      continue;
    const Function &Called = *Code->Home->function(Step.Subject);
    const ModelledCall Does = Models[Called];
    // A guard that is a local leaves nothing locked.
    if (Does.uses(Primitive::Block, Primitive::Pause, Primitive::ThisThread,
                  Primitive::AwaitEvents) ||
        (Does.uses(Primitive::Lock, Primitive::Unlock) &&
         (!Called.is(Callee::Constructor) || Code->is(Callee::Constructor))))
      addWrapper(Caller, 0);
    // An event library keeps a callback in one call, and runs it in another.
    if (Called.Model && !Called.is(Callee::Sealed) && !Does.starts() &&
        (Does.invokes()
             ? Does.uses(Primitive::AwaitEvents)
             : Called.takesCallable() && (Does.Assigns || Does.puts())))
      ExecutorUsers.push_back(Caller);
    if (drainsCallables(*Code, Step, Does))
      Drains.push_back(Caller);
    if (!Does.isConcurrent())
      continue;
    if (Called.owner())
      ConcurrentClasses.insert(Called.owner()->Name);
    // A thread's own end is no signal to follow its starter for.
    if (!Does.uses(Primitive::Spawn) || Does.usesExecutor() || Does.waits())
      Note(Does);
    if (Does.starts())
      Starts.push_back({{Code, &Step},
                        !Does.uses(Primitive::Submit),
                        Calls.targetsOf(*Code, Step)});
  }
}

/// Whether \p Taker calls a virtual method of an item, and hands none out.
static bool runsVirtually(Function &Taker, const Type &Item) {
  return Taker.result().How == facts::Passing::None &&
         any_of(Taker.instructions(), [&](const Instruction &Step) {
           return Step.Code == Op::Call && Step.Flags & Instruction::Virtual &&
                  Taker.Home->function(Step.Subject)->owner() == &Item;
         });
}

bool holdsWork(const Type &Item) {
  return Item.IsCallable || any_of(Item.fields(), [](Field Each) {
           return isCallable(Each.Holds);
         });
}

void Survey::findChannels() {
  CallGraph::Set OnThreads(Calls.size());
  for (const StartSite &Each : Starts)
    if (Each.IsThread)
      for (const Function *Body : Each.Runs)
        Calls.addReachedFrom(OnThreads, Calls[*Body], CallGraph::Calls);
  DenseSet<std::pair<Region, const Type *>> Seen;
  for (const WaitSite &Waited : Waits) {
    if (!isLive(*Waited.In))
      continue;
    Function &Taker = *Waited.In;
    const Addresses Places(Taker);
    for (const Instruction &Step : Taker.instructions()) {
      if (Step.Code != Op::Call || !Step.Subject ||
          !Models[*Taker.Home->function(Step.Subject)].takes())
        continue;
      const Addresses::Place From =
          Places[Step.Operands.of(Taker.Home->Facts.Operands)[1]];
      Type *Item = innermost(From.Holds);
      if (!Waited.Awaited.contains(From.In) || !Item ||
          !Seen.insert({From.In, Item}).second)
        continue;
      const bool IsWork = holdsWork(*Item) || runsVirtually(Taker, *Item);
      Channels.push_back(
          {From.In, Item, IsWork && OnThreads.test(Calls[Taker])});
    }
  }
}

Leads Group::leads(const CallGraph &Calls) const {
  Leads Found(Calls, CallGraph::Makes);
  Found.add(Members);
  return Found;
}

static void absorb(Group &Whole, const Group &Part) {
  append_range(Whole.Members.Shared, Part.Members.Shared);
  append_range(Whole.Members.Relaying, Part.Members.Relaying);
  append_range(Whole.Started, Part.Started);
  append_range(Whole.Awaited, Part.Awaited);
}

/// Groups that much of the same code leads to are cheaper to solve together.
static void mergeOverlapping(std::vector<Group> &Groups,
                             const CallGraph &Calls) {
  constexpr size_t Much = 1'000, Some = 40;
  std::vector<Group> Kept;
  std::vector<CallGraph::Set> Ways;
  stable_sort(Groups, [](const Group &Left, const Group &Right) {
    return range_size(Left.members()) > range_size(Right.members());
  });
  for (Group &Each : Groups) {
    CallGraph::Set Own = Each.leads(Calls).all();
    const auto Other = find_if(Ways, [&](CallGraph::Set Common) {
      const size_t Fewer = std::min(Common.count(), Own.count());
      // Where its threads start, the other's sites are near too.
      const bool IsAmid =
          Common.count() > Much && any_of(Each.members(), [&](auto Member) {
            return Common.test(Member) && !Calls.callers(Member).empty();
          });
      return IsAmid ||
             (Common &= Own).count() > std::clamp(Fewer / 3, Some, Much);
    });
    if (Other != Ways.end()) {
      absorb(Kept[Other - Ways.begin()], Each);
      continue;
    }
    Kept.push_back(std::move(Each));
    Ways.push_back(std::move(Own));
  }
  Groups = std::move(Kept);
}

/// Threads are joined to what they may reach: other threads, executors, waits
/// and the writes that end those. What no thread is joined to is one group.
void Survey::findGroups() {
  std::vector<Group> Parts(2);
  Parts[0].Members.Shared = CountUsers;
  Parts[1].Members.Shared = ExecutorUsers;
  for (const StartSite &Each : Starts) {
    if (!isLive(*Each.In))
      continue;
    Group &Part = Each.IsThread ? Parts.emplace_back() : Parts[1];
    Part.Members.Shared.push_back(Calls[*Each.In]);
    append_range(Part.Started, Each.Runs);
  }
  for (const WaitSite &Each : Waits) {
    if (!isLive(*Each.In) || !Each.Takes)
      continue;
    Group &Part = Parts.emplace_back();
    Part.Members.Shared.push_back(Calls[*Each.In]);
    for (const auto &[Tested, Of] : Each.Awaited)
      absorb(Part,
             {.Members = writersOf(Tested, Of), .Awaited = {{Tested, Of}}});
  }

  const size_t FirstDrain = Parts.size();
  for (const CallGraph::Vertex Each : Drains)
    if (Live.test(Each))
      Parts.push_back({.Members = {.Shared = {Each}}});
  IntEqClasses Joined(Parts.size());
  BitVector HasThread(Parts.size());
  for (auto [Own, Starter] : enumerate(Parts)) {
    if (Starter.Started.empty())
      continue;
    const auto Reached = Calls.reachedFrom(Starter.Started, CallGraph::Hands);
    for (auto [Other, Part] : enumerate(Parts))
      if (any_of(Part.members(),
                 [&](auto Each) { return Reached.test(Each); })) {
        Joined.join(Own, Other);
        HasThread.set(Own).set(Other);
      }
  }
  // An event library runs those that no thread is seen to reach.
  for (size_t Drain = FirstDrain; Drain < Parts.size(); ++Drain)
    if (!HasThread.test(Drain)) {
      Joined.join(1, Drain);
      HasThread[Drain] = HasThread[1];
    }
  HasThread.flip();
  for (const unsigned Loose : HasThread.set_bits())
    Joined.join(HasThread.find_first(), Loose);
  Joined.compress();
  Groups.resize(Joined.getNumClasses());
  for (auto [Number, Part] : enumerate(Parts))
    absorb(Groups[Joined[Number]], Part);
  erase_if(Groups,
           [](const Group &Each) { return Each.Members.Shared.empty(); });
  mergeOverlapping(Groups, Calls);
  for (Group &Whole : Groups) {
    const auto Reached = Calls.reachedFrom(Whole.Started, CallGraph::Hands);
    for (const WaitSite &Each : Waits)
      if (Reached.test(Calls[*Each.In]))
        Whole.Waiters.push_back(Calls[*Each.In]);
  }
}

} // namespace pooltidy
