//===- LeakedConnections.cpp - pool-leaked-connections --------------------===//

#include "explain/Causes.h"
#include "rules/Rules.h"

using namespace llvm;

namespace pooltidy {

void checkLeakedConnections(const Evidence &Known, Verdicts &Out) {
  const Narrator &Tell = Known.Tell;
  for (const ResourcePool &Pool : Known.Resources)
    for (const auto [Taken, Decided] : Pool.Leaks) {
      const Activation &Task = *Taken->By;
      Finding &Found =
          Out.add(Tell.place(*Taken, Decided ? Decided->Site : nullptr),
                  "connection taken from " + Tell.quoted(*Pool.Place) +
                      (Decided ? " is not returned on every path"
                               : " is never returned"));
      Tell.addSubmit(Found, Task,
                     Task.On ? "task submitted here, repeatedly"
                             : "threads started here");
      Tell.addCalls(Found, Taken->Site);
      if (Decided)
        addNote(Found, Tell.exactly(Decided->Site),
                "one way from this test ends the task without returning it");
      addCauses(Found, Tell, *Pool.Place, Pool.Made, Task, Taken->Site);
      Tell.addOrigin(Found, Pool);
      addAdvice(Found, "once all are lost, every taker blocks for ever; return "
                       "it from a scope guard's destructor");
      Out.Faulty.push_back({&Task, Pool.Place});
    }
}

} // namespace pooltidy
