//===- Effects.h - What each function may write -----------------*- C++ -*-===//

#ifndef POOLTIDY_SURVEY_EFFECTS_H
#define POOLTIDY_SURVEY_EFFECTS_H

#include "survey/CallGraph.h"
#include "survey/Regions.h"

namespace pooltidy {

class Effects {
public:
  using Vertices = llvm::ArrayRef<CallGraph::Vertex>;
  /// A function, and an object that it works on.
  struct Use {
    CallGraph::Vertex By;
    Base Of;

    bool operator==(const Use &) const = default;
  };

  Effects(const CallGraph &Calls, const ModelledCalls &Models);

  /// The functions whose own code may change \p Place after it is built.
  Vertices writersOf(Region Place) const { return find(Place).Writers; }
  /// The same, with where each finds the object.
  llvm::ArrayRef<Use> writesTo(Region Place) const {
    return find(Place).Writes;
  }
  /// The objects that direct and virtual calls give \p Callee in \p Register,
  /// in order of caller.
  llvm::ArrayRef<Use> givenTo(CallGraph::Vertex Callee,
                              facts::Index Register) const;
  /// Those that give it its first value.
  Vertices initialisersOf(Region Place) const { return find(Place).Builders; }
  /// Those that name a variable, other than to count in it.
  Vertices usersOf(const Global &Variable) const {
    return find(&Variable).Users;
  }
  /// Those that may change it through any calls; none if there is no such.
  const CallGraph::Set *changersOf(Region Place) const;
  /// The thread-locals that are assigned to, or whose address goes elsewhere.
  llvm::ArrayRef<const Global *> threadLocals() const {
    return ThreadLocals.getArrayRef();
  }

  /// Calls \p Visit on each place that \p Step may change, with whether that
  /// gives the place its first value.
  void
  forEachWrite(const Function &Code, const Addresses &Places,
               const facts::Instruction &Step,
               llvm::function_ref<void(Addresses::Place, bool)> Visit) const;
  void forEachRegion(llvm::function_ref<void(Region)> Visit) const;

private:
  struct Accesses {
    llvm::SmallVector<CallGraph::Vertex, 1> Writers, Builders, Users;
    llvm::SmallVector<Use, 1> Writes;
    mutable std::unique_ptr<CallGraph::Set> Changers;
  };

  const Accesses &find(Region Place) const;
  void scan(Function &Code);
  void noteWrite(Region Place, Use Write);
  void noteCopied(Use Copy, const Type &Record);
  void noteObjects(Function &Code, const Addresses &Places,
                   const facts::Instruction &Call);
  void noteVariables(Function &Code, const facts::Instruction &Step,
                     llvm::SmallDenseMap<facts::Index, const Global *> &Parts);

  const CallGraph &Calls;
  const ModelledCalls &Models;
  llvm::MapVector<Region, Accesses> ByRegion;
  llvm::DenseMap<std::pair<CallGraph::Vertex, facts::Index>,
                 llvm::SmallVector<Use, 1>>
      Given;
  llvm::SetVector<const Global *> ThreadLocals;
};

} // namespace pooltidy

#endif // POOLTIDY_SURVEY_EFFECTS_H
