//===- UnboundedThreads.cpp - poolhint-unbounded-threads ------------------===//

#include "models/Compiler.h"
#include "rules/Rules.h"

using namespace llvm;

namespace pooltidy {

void hintUnboundedThreads(const Evidence &Known, Verdicts &Out) {
  const TaskGraph &Graph = Known.Graph;
  const Narrator &Tell = Known.Tell;
  for (const Activation *Task : Graph.W.Activations) {
    const Executor *Pool = Graph.executorOf(*Task);
    if (Pool ? Pool->Threads.Count != nullptr
             : !(Task->Options & models::AsTask))
      continue;
    const Context *Holds = !Task->Waits.empty()    ? Task->Waits.front().Site
                           : !Task->Pauses.empty() ? Task->Pauses.front().Site
                                                   : nullptr;
    const Activation *Root = Task;
    while (Root->Parent)
      Root = Root->Parent;
    Term Count = Graph.peak(*Root->Handle, [&](const Activation &Each) {
      return Weight{&Each == Task ? Graph.Make.One : nullptr,
                    Activation::Never};
    });
    if (!Holds || !Count->has(Node::HasUnknown))
      continue;
    const Position Where = Tell.submitOf(*Task);
    Finding &Found = Out.add(
        Where, "any number of blocking tasks can each get a thread here");
    addNote(Found, Tell.place(Holds), "the task blocks here");
    Found.Notes.push_back(
        {Where, "use a bounded pool, or limit how many are under way"});
  }
}

} // namespace pooltidy
