//===- Writers.cpp - Who may write a field of one object ------------------===//

#include "survey/Writers.h"

using namespace llvm;

namespace pooltidy {

Writers findWriters(const CallGraph &Calls, const Effects &Writes, Region Place,
                    Base Of) {
  SetVector<CallGraph::Vertex> Shared;
  SetVector<std::pair<CallGraph::Vertex, facts::Index>> Relays;
  const auto Meet = [&](Effects::Use Found) {
    if (Found.Of.What == Base::Argument)
      Relays.insert({Found.By, Found.Of.Register});
    else if (Found.Of.mayBe(Of))
      Shared.insert(Found.By);
  };
  for_each(Writes.writesTo(Place), Meet);
  for (size_t Next = 0; Next < Relays.size(); ++Next) {
    const auto [Relay, Register] = Relays[Next];
    const ArrayRef<Effects::Use> Given = Writes.givenTo(Relay, Register);
    for_each(Given, Meet);
    // What a pointer or a library calls may be given any object.
    for (const auto [Caller, How] : Calls.callers(Relay))
      if (How != CallGraph::Makes &&
          (How != CallGraph::Calls ||
           !std::ranges::binary_search(Given, Caller, {}, &Effects::Use::By)))
        Shared.insert(Caller);
  }
  const auto Relaying = make_first_range(Relays);
  return {{Shared.begin(), Shared.end()}, {Relaying.begin(), Relaying.end()}};
}

void Leads::add(ArrayRef<CallGraph::Vertex> Functions) {
  for (const CallGraph::Vertex Each : Functions)
    Calls->addReaching(Closed, Each, Weakest);
}

void Leads::add(const Writers &Found) {
  add(Found.Shared);
  for (const CallGraph::Vertex Each : Found.Relaying) {
    addAlone(Each);
    // Whoever makes its object may hand that to code which calls it.
    for (const auto [Caller, How] : Calls->callers(Each))
      if (How == CallGraph::Makes && Weakest == How)
        add(Caller);
  }
}

Leads Leads::through(CallGraph::Link Stronger) const {
  assert(Stronger <= Weakest);
  Leads Copy = *this;
  Copy.Weakest = Stronger;
  return Copy;
}

} // namespace pooltidy
