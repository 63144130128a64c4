//===- Evaluator.h - Runs facts on symbolic values --------------*- C++ -*-===//
//
// Both arms of an undecided branch are run and joined, and the body of a loop
// is run once. The evaluator knows nothing of threads or pools: see Observer.h
// for how those who do take part.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_INTERPRET_EVALUATOR_H
#define POOLTIDY_INTERPRET_EVALUATOR_H

#include "interpret/Calls.h"
#include "interpret/Control.h"
#include "interpret/Memory.h"
#include "survey/Classes.h"

namespace pooltidy {

/// What all the runs over one program share.
struct Workbench {
  const Classes &Hierarchy;
  llvm::raw_ostream *Trace = nullptr;
  interpret::Plans Layouts = {};
};

class Evaluator : public Machine {
public:
  /// \p Self marks the objects that this run makes. Traces show \p Number.
  Evaluator(Heap &Here, Workbench &Bench, Activation &Self, unsigned Number,
            Guide &Ask, Observer &Tell);

  void use(Value Used) {
    if (Used.Known->has(Node::HasInherited))
      Tell.uses(Used);
  }
  void trace(const llvm::Twine &What, Value Shown) const;

  Workbench &Bench;
  Guide &Ask;
  Observer &Tell;
  interpret::Statements Statements;
  interpret::Branches Branches;
  interpret::Loops Loops;
  interpret::Coroutines Coroutines;
  interpret::Memory Memory;
  interpret::Variables Variables;
  interpret::Objects Objects;
  interpret::Containers Containers;
  interpret::Calls Calls;
  interpret::Callables Callables;
  interpret::Primitives Primitives;

private:
  const unsigned Pass, Number;
};

} // namespace pooltidy

#endif // POOLTIDY_INTERPRET_EVALUATOR_H
