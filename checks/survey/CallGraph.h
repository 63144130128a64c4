//===- CallGraph.h - Who may call whom --------------------------*- C++ -*-===//
//
// Virtual calls go to every class that implements them, and stored callbacks
// to whatever flows to the place that they are read from.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_SURVEY_CALLGRAPH_H
#define POOLTIDY_SURVEY_CALLGRAPH_H

#include "survey/Flow.h"
#include "llvm/ADT/BitVector.h"

namespace pooltidy {

class CallGraph {
public:
  /// A function, or the destruction of a type. 0 is one that has no body.
  using Vertex = unsigned;
  using Set = llvm::BitVector;

  /// How one function leads to another. A search follows the links up to the
  /// weakest that it is given.
  enum Link : uint8_t {
    Calls, ///< On the same thread, before it returns.
    Hands, ///< To a thread, an executor or code with no source.
    Names, ///< It takes the address, or makes the closure.
    Makes, ///< It builds an object of which that is a virtual method.
  };
  struct Edge {
    Vertex Other;
    Link How;
  };

  CallGraph(Program &Whole, const Classes &Hierarchy, const Flow &Callables);

  size_t size() const { return Vertices.size(); }
  Vertex operator[](const Function &Code) const {
    return Numbers.lookup(&Code);
  }
  /// None for a destruction.
  Function *functionAt(Vertex At) const { return Vertices[At].Code; }
  /// The model that destroying a type runs, for a destruction.
  Function *modelAt(Vertex At) const { return Vertices[At].Model; }
  llvm::ArrayRef<Edge> callees(Vertex Of) const { return Vertices[Of].Callees; }
  llvm::ArrayRef<Edge> callers(Vertex Of) const { return Vertices[Of].Callers; }
  bool isLinkedTo(const Function &Code, Link Weakest) const;
  bool isCalledOnlyBy(const Function &Code, const Function &Caller) const;
  /// The function that the call \p At in \p Code names, and its overriders.
  llvm::SmallSetVector<Function *, 2>
  namedBy(const Function &Code, const facts::Instruction &At) const;
  /// All that it may run, now or later.
  llvm::SmallVector<Function *, 2>
  targetsOf(const Function &Code, const facts::Instruction &At) const;
  /// Calls \p Visit on each call that may run \p Target at once.
  void
  forEachCallTo(const Function &Target,
                llvm::function_ref<void(Function &, const facts::Instruction &)>
                    Visit) const;
  /// The instructions that are run if every direct call is followed.
  unsigned costOf(const Function &Code) const {
    return Vertices[(*this)[Code]].Cost;
  }

  /// Adds \p Seed and all that leads to it. \p Into must be closed already.
  void addReaching(Set &Into, Vertex Seed, Link Weakest) const {
    search(Into, Seed, Weakest, &Facts::Callers);
  }
  void addReachedFrom(Set &Into, Vertex Seed, Link Weakest) const {
    search(Into, Seed, Weakest, &Facts::Callees);
  }
  Set reaching(llvm::ArrayRef<Vertex> Seeds, Link Weakest) const;
  Set reachedFrom(llvm::ArrayRef<Function *> Seeds, Link Weakest) const;

private:
  using Edges = llvm::SmallVector<Edge, 2>;
  struct Facts {
    Function *Code = nullptr, *Model = nullptr;
    Edges Callees = {}, Callers = {};
    /// What it runs for certain, once for each place that does.
    llvm::SmallVector<Vertex, 2> Direct = {};
    unsigned Cost = 0;
    bool IsCosted = false;
  };

  void link(Vertex From, Vertex To, Link How);
  Vertex destructionOf(Type &Destroyed);
  void scan(Function &Caller);
  unsigned addUpCost(Vertex Of, unsigned Depth);
  void search(Set &Into, Vertex Seed, Link Weakest, Edges Facts::*Along) const;

  const Classes &Hierarchy;
  const Flow &Callables;
  std::deque<Facts> Vertices{1};
  llvm::DenseMap<const Function *, Vertex> Numbers;
  llvm::DenseMap<const Type *, Vertex> Destructions;
};

} // namespace pooltidy

#endif // POOLTIDY_SURVEY_CALLGRAPH_H
