//===- Flow.h - Where callables go ------------------------------*- C++ -*-===//
//
// Functions and closures flow through one node for each field, variable,
// parameter and result, whatever the path or the caller. A pointer, a container
// and what they hold share a node.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_SURVEY_FLOW_H
#define POOLTIDY_SURVEY_FLOW_H

#include "survey/Classes.h"
#include "survey/Modelled.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace pooltidy {

class Flow {
public:
  /// What a call runs that its text does not name.
  struct Call {
    Function *In;
    /// Whether they are run by another thread, or later.
    bool IsHandedOver = false;
    llvm::SmallSetVector<Function *, 2> Targets = {};
  };

  Flow(Program &Whole, const Classes &Hierarchy, const ModelledCalls &Models);

  const llvm::MapVector<const facts::Instruction *, Call> &calls() const {
    return Calls;
  }
  /// The callables among the arguments of the call \p At.
  llvm::ArrayRef<Function *> givenTo(const facts::Instruction &At) const {
    return Nodes[Arguments.lookup(&At)].Holds.getArrayRef();
  }
  /// The callables that \p Member of any \p Owner may hold.
  llvm::ArrayRef<Function *> heldIn(const Type &Owner, Field Member) const {
    return Nodes[Named.lookup({&Owner, uintptr_t(Member.Id)})]
        .Holds.getArrayRef();
  }
  /// The call operators of \p Of, or of what it points to or wraps.
  static llvm::SmallVector<Function *, 2> operatorsOf(const Type *Of);

private:
  class Scanner;
  /// An index into Nodes; 0 for a value that holds no callable.
  using Node = unsigned;

  struct Invocation {
    const facts::Instruction *At;
    llvm::SmallVector<Node, 2> Given = {};
    Node Result = 0;
  };
  struct NodeFacts {
    llvm::SmallSetVector<Function *, 2> Holds;
    llvm::SmallVector<Node, 2> FlowsTo;
    llvm::SmallVector<Invocation, 0> InvokedAt;
  };

  bool mayHoldCallable(const Type *Of);
  Node fresh();
  Node nodeFor(const void *Owner, uintptr_t Part, const Type *Holds);
  Node fieldOf(const Type *Owner, Field Member);
  Node parameterOf(const Function &Code, size_t Position);
  Node resultOf(const Function &Code);
  void add(Node To, Function &Callable);
  void connect(Node From, Node To);
  void pass(const Invocation &Made, Function &Target);
  void propagate();

  const Classes &Hierarchy;
  const ModelledCalls &Models;
  std::deque<NodeFacts> Nodes{1};
  llvm::DenseMap<std::pair<const void *, uintptr_t>, Node> Named;
  llvm::DenseMap<const FieldName *, llvm::SmallVector<Node, 1>> ByField;
  llvm::DenseMap<const Type *, bool> HoldsCallable;
  llvm::DenseMap<const facts::Instruction *, Node> Arguments;
  llvm::MapVector<const facts::Instruction *, Call> Calls;
  std::deque<std::pair<Node, Function *>> Arrived;
};

} // namespace pooltidy

#endif // POOLTIDY_SURVEY_FLOW_H
