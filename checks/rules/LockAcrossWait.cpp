//===- LockAcrossWait.cpp - pool-lock-across-wait -------------------------===//

#include "explain/Causes.h"
#include "graph/Locks.h"
#include "rules/Rules.h"

using namespace llvm;

namespace pooltidy {

static std::string summary(const LockStall &Stalled, const std::string &Mutex,
                           const std::string &Pool) {
  switch (Stalled.Why) {
  case LockStall::Needed:
    return Mutex + " is held while waiting for a task on " + Pool +
           " that needs it";
  case LockStall::Crowded:
    return Mutex + " is held while waiting for a task on " + Pool +
           ", whose threads can all be waiting for it";
  case LockStall::Helped:
    break;
  }
  return Mutex + " is held over a wait that can run a task of " + Pool +
         " that needs it";
}

void checkLockAcrossWait(const Evidence &Known, Verdicts &Out) {
  const Narrator &Tell = Known.Tell;
  for (const LockStall &Each : findLockStalls(Known.Graph, Known.Starved)) {
    const Executor *Pool = Known.Graph.executorOf(*Each.Contender);
    if (!Pool)
      continue;
    const std::string Mutex =
        Tell.quoted(Narrator::wrapperOf(*Each.Held->Mutex));
    const Context *Sent = Each.Awaited && Each.Awaited->Parent == Each.Holder &&
                                  Each.Awaited->Submitted.Time > Each.Held->Time
                              ? Each.Awaited->Submitted.Site
                              : Each.Held->Site;
    const Position Where = Each.Waited ? Tell.place(*Each.Waited, Sent)
                                       : Tell.place(Each.WaitsAt, Sent);
    const bool IsCrowded = Each.Why == LockStall::Crowded;
    Finding &Found =
        Out.add(Where, summary(Each, Mutex,
                               IsCrowded ? Tell.describe(*Pool)
                                         : Tell.quoted(*Pool->Place)));
    addNote(Found, Tell.place(Each.Held->Site, Each.WaitsAt),
            Mutex + " is locked here");
    Tell.addCalls(Found, Each.WaitsAt);
    if (Each.Awaited)
      Tell.addSubmit(Found, *Each.Awaited, "awaited task submitted here");
    if (Each.Contender != Each.Awaited)
      Tell.addSubmit(Found, *Each.Contender,
                     "a task that needs " + Mutex + " is submitted here");
    addNote(Found, Tell.place(Each.Wanted->Site, nullptr, Each.Wanted->Mutex),
            "the task asks for " + Mutex + " here");
    Found.HoldsForAnyPool = true;
    addCauses(Found, Tell, *Pool->Place, Pool->Made, *Each.Holder,
              Each.WaitsAt);
    if (IsCrowded)
      Tell.addOrigin(Found, *Pool);
    addAdvice(
        Found,
        "release " + Mutex + " before the wait, and lock it again afterwards" +
            (Each.Why == LockStall::Helped ? "; or isolate the wait" : ""));
    Out.Faulty.push_back({Each.Holder, Pool->Place});
  }
}

} // namespace pooltidy
