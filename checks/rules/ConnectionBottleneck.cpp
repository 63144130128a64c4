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
          !isAtLeast(Make, Pool.Threads.Count,
                     Make.add(Connections.Capacity.Count, Make.One)))
        continue;
      const Position Where = Tell.place(Pool.Made);
      Finding &Found =
          Out.add(Where, "every task on " + Tell.describe(Pool) +
                             " needs a connection, and " +
                             Tell.quoted(*Connections.Place) + " has only " +
                             Tell.spell(Connections.Capacity.Count));
      Tell.addOrigin(Found, Connections.Capacity, *Connections.Place,
                     Connections.Made, "connection");
      Found.Notes.push_back({Where, "the extra threads only wait; use fewer "
                                    "threads, or more connections"});
    }
}

} // namespace pooltidy
