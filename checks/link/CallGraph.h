//===- CallGraph.h - Who may call whom --------------------------*- C++ -*-===//
//
// A coarse, context-free view of the program. It tells the solver where to
// start and which calls are worth following.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_LINK_CALLGRAPH_H
#define POOLTIDY_LINK_CALLGRAPH_H

#include "link/Program.h"

namespace pooltidy {

class CallGraph {
public:
  static constexpr unsigned Far = 1000;

  /// How much is run if every direct call is followed.
  enum Effort : uint8_t { Trivial, Cheap, Costly, Huge };

  struct Summary {
    Effort Cost = Trivial;
    /// Calls from here to a thread, a wait or a signal; Far if there is none.
    unsigned Distance = Far;
    /// The same for a thread-local.
    unsigned ToThreadLocal = Far;
    /// The same for a call that puts the thread to sleep.
    unsigned ToBlock = Far;
    /// The same for a call that starts a thread or submits a task.
    unsigned ToStart = Far;
    /// The same for the constructor of a class that waits or signals.
    unsigned ToWiring = Far;
    /// Its own body is short enough to be there only to store a callback.
    bool IsShort = false;
    bool IsCalled = false;
    bool IsReachedByMain = false;

    bool isRelevant() const { return Distance != Far || ToThreadLocal != Far; }
  };

  explicit CallGraph(Program &Whole);

  const Summary &operator[](const Function &Of) const {
    return Vertices[Numbers.lookup(&Of)];
  }
  llvm::ArrayRef<Function *> mains() const { return Mains; }
  /// The constructor that says most about an object of unknown origin.
  Function *constructorOf(const Type &Class) const {
    return Constructors.lookup(&Class);
  }
  Function *defaultConstructorOf(const Type &Class) const {
    return DefaultConstructors.lookup(&Class);
  }
  /// The instructions in all bodies.
  size_t size() const { return Instructions; }

private:
  /// A function, or the destruction of a type.
  struct Vertex : Summary {
    llvm::SmallVector<unsigned, 2> Callees, Callers;
    /// What it may call through a base class or hand on as a callback.
    llvm::SmallVector<unsigned, 0> Indirect;
    /// The instructions behind Cost, saturating.
    unsigned Steps = 0;
    bool IsCosted = false;
  };

  unsigned vertexOf(const void *Subject, bool &IsNew);
  unsigned vertexOf(Function &Called);
  unsigned destructionOf(Type &Destroyed);
  void scan(Function &Caller);
  void addOverriders(Module &Source);
  unsigned stepsOf(unsigned Number, unsigned Depth);
  void propagate();
  void findConstructors(Program &Whole);
  void measure(unsigned Summary::*Calls);

  std::deque<Vertex> Vertices{1};
  llvm::DenseMap<const void *, unsigned> Numbers;
  llvm::DenseMap<const Type *, Function *> Constructors, DefaultConstructors;
  std::vector<Function *> Mains, Unscanned;
  size_t Instructions = 0;
};

} // namespace pooltidy

#endif // POOLTIDY_LINK_CALLGRAPH_H
