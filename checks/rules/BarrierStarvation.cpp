//===- BarrierStarvation.cpp - pool-barrier-starvation --------------------===//

#include "explain/Causes.h"
#include "graph/Barriers.h"
#include "rules/Rules.h"

using namespace llvm;

namespace pooltidy {

static void report(const Narrator &Tell, const Executor &Pool,
                   const CrowdedMeeting &First, Verdicts &Out) {
  const Activation &Task = *First.Waited->By;
  const Position Where = Tell.place(*First.Waited);
  Finding &Found =
      Out.add(Where, Tell.counted(First.Needed, "task") +
                         " must meet here, but " + Tell.quoted(*Pool.Place) +
                         " has " + Tell.counted(Pool.Threads.Count, "thread"));
  Tell.addSubmit(Found, Task,
                 "tasks submitted to " + Tell.quoted(*Pool.Place) + " here");
  Tell.addCalls(Found, First.Waited->Site);
  if (const Cell *Barrier = First.Arrivals->Parent; Barrier && Barrier->Built)
    addNote(Found, Tell.place(Barrier->Built),
            Tell.quoted(*Barrier) + " expects " +
                Tell.counted(First.Parties, "arrival"));
  addCauses(Found, Tell, *Pool.Place, Pool.Made, Task, First.Waited->Site);
  Tell.addOrigin(Found, Pool);
  addAdvice(Found, "those that arrive keep their threads, so the rest never "
                   "start; derive the number of parties from the pool's size, "
                   "or let only the submitter wait");
  Out.Faulty.push_back({&Task, Pool.Place});
}

void checkBarrierStarvation(const Evidence &Known, Verdicts &Out) {
  for (const Executor &Pool : Known.Graph.Executors)
    for (const CrowdedMeeting &Each : findCrowdedMeetings(Known.Graph, Pool))
      // A wait for the pool to be idle is a nested wait, however many make it.
      if (none_of(Known.Starved.Stalls, [&](const Stall &Stalled) {
            return Stalled.Why == Stall::Itself &&
                   &Stalled.wait() == Each.Waited;
          }))
        report(Known.Tell, Pool, Each, Out);
}

} // namespace pooltidy
