//===- Admission.cpp - Tests that let only a few tasks through ------------===//

#include "graph/Admission.h"
#include "graph/Account.h"

using namespace llvm;

namespace pooltidy {

/// The last write to \p Place on the way to \p Waited, through its submitters.
static const Write *lastWriteBefore(const World &Solved, Cell &Place,
                                    const Wait &Waited) {
  const Event *Reached = &Waited;
  for (const Activation *By = Waited.By; By;
       Reached = &By->Submitted, By = By->Parent)
    for (const Write &Each : reverse(writesTo(Solved, Place)))
      if (Each.By == By && Each.Time < Reached->Time &&
          !areExclusive(Each.Assumed, Reached->Assumed))
        return &Each;
  return nullptr;
}

/// How many can pass \p Fact if each then makes \p Claim to what it \p Read.
static Term admittedBy(const TaskGraph &Graph, Term Fact, Term Read,
                       const Write &Claim) {
  Terms &Make = Graph.Make;
  if (!Claim.Step) {
    Term Afterwards = Make.rewrite(Fact, Node::HasShared, [&](Term Part) {
      return Part == Read ? Claim.Stored : nullptr;
    });
    return Afterwards == Make.Zero ? Make.One : nullptr;
  }
  Term Gap = asNegative(Make, Fact);
  if (!Gap || !Claim.Step->equals(Linear(Gap).coefficient(Read)))
    return nullptr;
  Term Room = Make.subtract(Make.Zero, withStartOf(Make, Gap, Read));
  return Room->has(Node::HasShared | Node::HasCarried)
             ? nullptr
             : Graph.sizeOf({Room}).Count;
}

std::optional<Admission> admissionTo(const TaskGraph &Graph,
                                     const Executor &Pool, const Wait &Waited) {
  // Those that a mutex keeps out keep their threads too.
  if (!mutexesHeldAt(Graph.W, Waited).empty())
    return std::nullopt;
  std::optional<Admission> Found;
  for (Term Fact : factsSince(Waited.Assumed, nullptr))
    forEachSymbol(Fact, [&](Term Read) {
      if (Found || !Read->is(Node::Shared) || Waited.isOn(*Read->cell()))
        return;
      Cell &Tested = *Read->cell();
      const Write *Claim = lastWriteBefore(Graph.W, Tested, Waited);
      // The pool's own tests decide how a task is queued, and not whether.
      if (!Claim || Pool.Place->contains(&Tested) || Tested.IsSummary ||
          Tested.Field == Graph.W.All.Size ||
          Graph.instances({Tested.Root->Made}, *Pool.Place) != Graph.Make.One)
        return;
      if (Term Most = admittedBy(Graph, Fact, Read, *Claim))
        Found = {&Tested, Most};
    });
  return Found;
}

} // namespace pooltidy
