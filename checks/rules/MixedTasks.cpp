//===- MixedTasks.cpp - poolhint-mixed-tasks ------------------------------===//

#include "rules/Rules.h"

using namespace llvm;

namespace pooltidy {

void hintMixedTasks(const Evidence &Known, Verdicts &Out) {
  const Narrator &Tell = Known.Tell;
  auto IsLong = [&](const Activation *Task) {
    return Known.Starved.longLoopOf(*Task);
  };
  for (const Executor &Pool : Known.Graph.Executors) {
    const auto Long = find_if(Pool.Tasks, IsLong);
    const auto Short = find_if(Pool.Tasks, [&](const Activation *Task) {
      return Known.Starved.isShort(*Task);
    });
    if (!Pool.canStarve() || Long == Pool.Tasks.end() ||
        Short == Pool.Tasks.end())
      continue;
    const Position Where = Tell.submitOf(**Long);
    Finding &Found =
        Out.add(Where, "long-running task shares " + Tell.describe(Pool) +
                           " with short ones");
    addNote(Found, Tell.place(IsLong(*Long)->Site), "it keeps its thread here");
    Tell.addSubmit(Found, **Short, "short task submitted here");
    addAdvice(
        Found,
        "a second pool for the long tasks would keep the short ones prompt");
  }
}

} // namespace pooltidy
