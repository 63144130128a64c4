//===- Survey.h - What the whole program may do -----------------*- C++ -*-===//
//
// A cheap pass over every function, which needs no path from main. It proposes
// the places that the solver then decides, and never warns.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_SURVEY_SURVEY_H
#define POOLTIDY_SURVEY_SURVEY_H

#include "survey/ThreadLocals.h"
#include "survey/Waits.h"
#include "survey/Writers.h"

namespace pooltidy {

/// A call that starts a thread, or gives work to a library's executor.
struct StartSite : CodePoint {
  bool IsThread;
  llvm::SmallVector<Function *, 2> Runs;
};

/// A container that a waiting thread takes from.
struct Channel {
  Region Place;
  Type *Item;
  /// A worker thread runs its items. Otherwise they may be leases, or messages.
  bool IsQueue = false;

  bool operator==(const Channel &) const = default;
};

/// Whether \p Item is a callable, or has one.
bool holdsWork(const Type &Item);

/// Code that has to be solved together: some threads, and the places where they
/// and others take and give work or leases.
struct Group {
  /// The functions with its sites, and those that write what its workers await.
  Writers Members;
  std::vector<Function *> Started;
  std::vector<std::pair<Region, Base>> Awaited;
  /// The functions with any other wait that its threads may reach.
  std::vector<CallGraph::Vertex> Waiters;

  /// All that leads to its members.
  Leads leads(const CallGraph &Calls) const;
  auto members() const {
    return llvm::concat<const CallGraph::Vertex>(Members.Shared,
                                                 Members.Relaying);
  }
};

class Survey {
public:
  explicit Survey(Program &Whole);

  /// The variable of \p Class that a library offers its callers, if it has just
  /// one.
  Global *onlyObjectOf(const Type &Class) const;
  /// Those that may write \p Place in an object at \p Of.
  Writers writersOf(Region Place, Base Of) const {
    return findWriters(Calls, Writes, Place, Of);
  }
  /// The calls that hand work to \p Queue, as the user writes them.
  std::vector<CodePoint> submitsTo(const Channel &Queue) const;
  /// The same for every library's executor.
  std::vector<CodePoint> modelledSubmits() const;
  /// Whether any code that can run leads to \p Code.
  bool isLive(const Function &Code) const { return Live.test(Calls[Code]); }
  /// Whether \p Code may wait, throw or use a thread-local before it returns.
  bool mayWait(const Function &Code) const { return Waiting.test(Calls[Code]); }
  bool mayThrow(const Function &Code) const {
    return Throwing.test(Calls[Code]);
  }
  bool mayUseThreadLocal(const Function &Code) const {
    return PerThread.test(Calls[Code]);
  }
  /// Whether \p Code is given a callable, an \p Item, or the item of a queue
  /// that the survey has found.
  bool takesWork(const Function &Code, const Type *Item = nullptr) const;
  /// Whether \p Code is the program's own name for a lock, a sleep or the like.
  bool wrapsPrimitive(const Function &Code) const {
    return Wrappers.test(Calls[Code]);
  }

  const ModelledCalls Models;
  const Classes Hierarchy;
  const Flow Callables;
  const CallGraph Calls;
  const Effects Writes;
  const std::vector<WaitSite> Waits;
  /// The thread-locals that may hold a task's data.
  const llvm::SetVector<const Global *> TaskState;

  std::vector<StartSite> Starts;
  std::vector<Channel> Channels;
  /// Functions that use a library's executors; its semaphores and queues; its
  /// futures, latches and the like; and its per-thread values.
  std::vector<CallGraph::Vertex> ExecutorUsers, CountUsers, SignalUsers,
      ThreadStateUsers;
  /// The names of the library classes that those functions use.
  llvm::DenseSet<llvm::StringRef> ConcurrentClasses;
  /// The classes that are thrown, whose making is seldom worth following.
  llvm::DenseSet<const Type *> Exceptions;
  std::vector<Function *> Mains;
  /// What code outside the program can name, and no main leads to.
  std::vector<Function *> Entries;
  /// What a main calls in another file to start threads that stay, as any other
  /// user of that library would have to.
  std::vector<Function *> SetUps;
  /// What only code with no source can call: it is made, and never called.
  std::vector<Function *> Callbacks;
  /// The variables that are initialised before main.
  std::vector<Global *> Statics;
  std::vector<Group> Groups;

private:
  void findRoots(Program &Whole);
  void scanLibraryCalls(CallGraph::Vertex Caller);
  void addWrapper(CallGraph::Vertex Caller, unsigned Depth);
  void findSetUps();
  void findChannels();
  void findGroups();
  void climb(CodePoint Call, const Type *Item,
             llvm::DenseSet<const Function *> &Helpers,
             std::vector<CodePoint> &Found) const;

  std::vector<CallGraph::Vertex> Drains;
  CallGraph::Set Live, Waiting, Throwing, PerThread, Wrappers;
};

void dump(const Survey &Whole, llvm::raw_ostream &Out);

} // namespace pooltidy

#endif // POOLTIDY_SURVEY_SURVEY_H
