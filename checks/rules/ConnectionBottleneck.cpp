//===- ConnectionBottleneck.cpp - poolhint-connection-bottleneck ----------===//

#include "rules/Rules.h"

using namespace llvm;

namespace pooltidy {

void hintConnectionBottleneck(const Evidence &Known, Verdicts &Out) {
  Terms &Make = Known.Graph.Make;
  const Narrator &Tell = Known.Tell;
  for (const Executor &Pool : Known.Graph.Executors)
    for (const ResourcePool &Connections : Known.Resources) {
      auto Takes = [&](const Activation *Task) {
        return any_of(Connections.Demands,
                      [&](const Demand &Each) { return Each.By == Task; });
      };
      auto Work = make_filter_range(
          Pool.Tasks, [](const Activation *Task) { return Task->DidWork; });
      if (!Pool.canStarve() || !Connections.IsEstablished || Work.empty() ||
          !all_of(Work, Takes) ||
          !exceeds(Make, Pool.Threads.Count, Connections.Capacity.Count))
        continue;
      const Position Where = Tell.place(Pool.Made);
      Finding &Found =
          Out.add(Where, "every task on " + Tell.describe(Pool) +
                             " needs a connection, and " +
                             Tell.quoted(*Connections.Place) + " has only " +
                             Tell.spell(Connections.Capacity.Count));
      Tell.addOrigin(Found, Connections);
      addAdvice(Found, "the extra threads only wait; use fewer "
                       "threads, or more connections");
    }
}

} // namespace pooltidy
