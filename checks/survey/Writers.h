//===- Writers.h - Who may write a field of one object ----------*- C++ -*-===//
//
// A region is one field of every object, so all that uses a status code or a
// buffer writes it. A function that writes only what it is given is told apart
// here by what each of its callers gives it.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_SURVEY_WRITERS_H
#define POOLTIDY_SURVEY_WRITERS_H

#include "survey/Effects.h"

namespace pooltidy {

struct Writers {
  /// They may write it whoever calls them.
  std::vector<CallGraph::Vertex> Shared;
  /// They write it if they are given its object.
  std::vector<CallGraph::Vertex> Relaying;
};

/// Those that may write \p Place in an object at \p Of.
Writers findWriters(const CallGraph &Calls, const Effects &Writes, Region Place,
                    Base Of);

/// Some functions, and all that lead to them.
class Leads {
public:
  Leads(const CallGraph &Calls, CallGraph::Link Weakest)
      : Calls(&Calls), Weakest(Weakest), Closed(Calls.size()),
        Alone(Calls.size()) {}

  void add(llvm::ArrayRef<CallGraph::Vertex> Functions);
  void add(const Writers &Found);
  /// Adds \p Function without its callers.
  void addAlone(CallGraph::Vertex Function) { Alone.set(Function); }
  /// The same functions, to which more are added over stronger links only.
  Leads through(CallGraph::Link Stronger) const;

  bool contains(const Function &Code) const {
    return Closed.test((*Calls)[Code]) || Alone.test((*Calls)[Code]);
  }
  CallGraph::Set all() const { return CallGraph::Set(Closed) |= Alone; }

private:
  const CallGraph *Calls;
  CallGraph::Link Weakest;
  CallGraph::Set Closed, Alone;
};

} // namespace pooltidy

#endif // POOLTIDY_SURVEY_WRITERS_H
