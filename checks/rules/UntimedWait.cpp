//===- UntimedWait.cpp - poolhint-untimed-wait ----------------------------===//

#include "rules/Rules.h"

using namespace llvm;

namespace pooltidy {

void hintUntimedWait(const Evidence &Known, Verdicts &Out) {
  const Narrator &Tell = Known.Tell;
  for (const Executor &Pool : Known.Graph.Executors)
    for (const Activation *Task : Pool.Tasks)
      for (const Wait &Each : Task->Waits) {
        if (!Each.HasTimedForm || Known.Graph.executorOf(*Task) != &Pool)
          continue;
        const Position Where = Tell.place(Each);
        Finding &Found = Out.add(Where, "task on " + Tell.quoted(*Pool.Place) +
                                            " waits with no time limit");
        Tell.addSubmit(Found, *Task, "task submitted here");
        addAdvice(Found,
                  "use the timed form, so that a lost result cannot hold the "
                  "thread for ever");
      }
}

} // namespace pooltidy
