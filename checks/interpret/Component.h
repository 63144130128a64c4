//===- Component.h - What each part of the evaluator works on ---*- C++ -*-===//

#ifndef POOLTIDY_INTERPRET_COMPONENT_H
#define POOLTIDY_INTERPRET_COMPONENT_H

#include "interpret/Observer.h"
#include "symbolic/Heap.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace pooltidy {

class Evaluator;
using Action = llvm::function_ref<void()>;

/// Where one run stands.
struct Machine {
  State Now;
  Frame *F = nullptr;
  llvm::SmallVector<Loop *, 8> OpenLoops;
  /// The tests of the branches that the code in hand lies in.
  llvm::SmallVector<Term, 16> OpenTests;
  /// The variable whose initialiser is running.
  Cell *Initialising = nullptr;
  uint64_t LastStep = 0;
  uint32_t Began = 0;
  unsigned CallDepth = 0, UserDepth = 0, OpenTries = 0;
};

/// A base for the evaluator's parts, and for those who steer it.
template <class Space> class Component {
public:
  Component(Evaluator &Whole, Machine &Running, Space &Here, Activation &Self)
      : E(Whole), W(Here), Make(Here.Make), Self(Self), Now(Running.Now),
        F(Running.F) {}

protected:
  Context &site(Key Which = {}) {
    return W.context(*F->Where, Context::Site, F->Code, F->At, nullptr, Which);
  }
  Term unknown() { return Make.fresh(Node::Unknown, &std::as_const(site())); }
  Value address(Cell &Place, const Trail *From = nullptr) {
    return {Make.address(&Place), From};
  }
  /// \p Known, as far as this path decides it.
  Term here(Term Known) { return simplify(Make, Known, Now.Assumed); }
  /// The innermost frame of code that is not a model.
  const Frame &userFrame() const {
    const Frame *Written = F;
    while (Written->Code->IsModel && Written->Caller)
      Written = Written->Caller;
    return *Written;
  }
  llvm::ArrayRef<facts::Operand> operandsOf(const Instruction &Step) const {
    return Step.Operands.of(F->Code->Home->Facts.Operands);
  }

  Evaluator &E;
  Space &W;
  Terms &Make;
  Activation &Self;
  State &Now;
  Frame *&F;
};

} // namespace pooltidy

#endif // POOLTIDY_INTERPRET_COMPONENT_H
