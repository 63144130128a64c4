//===- UnboundedThreads.cpp - poolhint-unbounded-threads ------------------===//

#include "models/Primitives.h"
#include "rules/Rules.h"

using namespace llvm;

namespace pooltidy {

void hintUnboundedThreads(const Evidence &Known, Verdicts &Out) {
  const TaskGraph &Graph = Known.Graph;
  const Narrator &Tell = Known.Tell;
  for (const Activation *Task : Graph.activations()) {
    const Executor *Pool = Graph.executorOf(*Task);
    const bool GetsAThread =
        Pool ? !Pool->Threads.Count : Task->Options & models::AsTask;
    if (!GetsAThread || (Task->Waits.empty() && Task->Pauses.empty()))
      continue;
    const Context *Blocks = Task->Waits.empty() ? Task->Pauses.front().Site
                                                : Task->Waits.front().Site;
    const Activation *Root = Task;
    while (Root->Parent)
      Root = Root->Parent;
    Term Count = Graph.peak(*Root->Handle, [&](const Activation &Each) {
      return Graph.oneIf(&Each == Task);
    });
    if (!Count->has(Node::HasUnknown))
      continue;
    const Position Where = Tell.submitOf(*Task);
    Finding &Found = Out.add(
        Where, "any number of blocking tasks can each get a thread here");
    addNote(Found, Tell.place(Blocks), "the task blocks here");
    addAdvice(Found, "use a bounded pool, or limit how many are under way");
  }
}

} // namespace pooltidy
