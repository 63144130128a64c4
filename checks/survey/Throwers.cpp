//===- Throwers.cpp - What an exception may come out of -------------------===//

#include "survey/Throwers.h"

using namespace llvm;
using pooltidy::facts::Instruction;
using pooltidy::facts::Op;

namespace pooltidy {

/// Whether an instruction of \p Code that no handler covers \p Matches.
static bool anyUncaught(const Function &Code,
                        function_ref<bool(const Instruction &)> Matches) {
  const ArrayRef<Instruction> Body = Code.instructions();
  // A try is followed by its block, and then by its handlers.
  for (const Instruction *Step = Body.begin(); Step < Body.end();
       Step += Step->Code == Op::Try ? 1 + Step[1].Size : 1)
    if (Matches(*Step))
      return true;
  return false;
}

static bool throws(const Function &Code, const Instruction &Step) {
  return Step.Code == Op::Throw ||
         (Step.Code == Op::Call && Step.Subject &&
          !(Step.Flags & Instruction::Virtual) &&
          Code.Home->function(Step.Subject)->isMissing());
}

CallGraph::Set findThrowers(const CallGraph &Calls) {
  CallGraph::Set Found(Calls.size()), Catches(Calls.size());
  SmallVector<CallGraph::Vertex, 0> Left;
  for (CallGraph::Vertex Each = 1; Each < Calls.size(); ++Each)
    if (const Function *Code = Calls.functionAt(Each)) {
      Catches[Each] = any_of(Code->instructions(), [](const Instruction &Step) {
        return Step.Code == Op::Try;
      });
      if (anyUncaught(*Code, [&](auto &Step) { return throws(*Code, Step); })) {
        Found.set(Each);
        Left.push_back(Each);
      }
    }
  while (!Left.empty()) {
    const CallGraph::Vertex Thrower = Left.pop_back_val();
    for (const auto [Caller, How] : Calls.callers(Thrower)) {
      const Function *Code = Calls.functionAt(Caller);
      const auto CallsIt = [&](const Instruction &Step) {
        return is_contained(Calls.targetsOf(*Code, Step),
                            Calls.functionAt(Thrower));
      };
      if (How == CallGraph::Calls && !Found.test(Caller) &&
          (!Catches.test(Caller) || anyUncaught(*Code, CallsIt))) {
        Found.set(Caller);
        Left.push_back(Caller);
      }
    }
  }
  return Found;
}

} // namespace pooltidy
