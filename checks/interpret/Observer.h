//===- Observer.h - How the evaluator is watched and steered ----*- C++ -*-===//
//
// The evaluator knows C++ and nothing else. Observers are told what it does,
// and a guide decides what it cannot.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_INTERPRET_OBSERVER_H
#define POOLTIDY_INTERPRET_OBSERVER_H

#include "interpret/Loop.h"
#include "models/Primitives.h"
#include "symbolic/Bounds.h"
#include <tuple>

namespace pooltidy {

using Arguments = llvm::ArrayRef<Argument>;
using Makeable = llvm::PointerUnion<const Function *, const Type *>;

/// A member of a points-to set.
struct Referent {
  Cell *Place;
  Term Gate; ///< When the pointer points here; none if that is not known.
};

class Observer {
public:
  virtual ~Observer() = default;

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
#define EVENT(Name, Parameters, Passed)                                        \
  virtual void Name Parameters {}
#include "interpret/Events.def"
#pragma GCC diagnostic pop
};

/// Tells several observers, in order.
template <class... Parts> class Observers final : public Observer {
public:
  explicit Observers(Parts &...Each) : All(Each...) {}

#define EVENT(Name, Parameters, Passed)                                        \
  void Name Parameters override {                                              \
    std::apply([&](Parts &...Each) { (Each.Name Passed, ...); }, All);         \
  }
#include "interpret/Events.def"

private:
  std::tuple<Parts &...> All;
};

class Guide {
public:
  virtual ~Guide() = default;

  /// Whether it is worth telling apart the objects that it may concern.
  virtual bool matters(const Function &Code) const = 0;
  virtual bool matters(const Type *Of) const = 0;
  /// Whether all the code that sets \p Variable is in view.
  virtual bool isInView(const Global &Variable) const = 0;
  /// Whether a call on a null pointer shows that its path is never taken. If
  /// not, it shows that the pointer was set out of view.
  virtual bool believesNull() const = 0;

  /// Enters the call, or gives it the effects that it may have.
  virtual Value follow(Function &Target, Value Result, Value This,
                       Arguments Given) = 0;
  virtual Value skip(Function &Target, Value Result, Value This,
                     Arguments Given) = 0;
  virtual Value callUnknownObject(Function &Virtual, Cell &Receiver,
                                  Value Result, Arguments Given) = 0;
  virtual Value callUnknownCallable(Value Callable, Arguments Given) = 0;
  /// A method is about to be called on an object from outside the program.
  virtual void meetExternal(Cell &Receiver, Type *Class) = 0;
  /// The address to use for \p Lost, a field of an unknown object.
  virtual Term findElsewhere(Cell &Lost) = 0;
  /// \p Hit has kept something from being followed: \p Target, if that is
  /// given.
  virtual void cut(const Bound &Hit, Function *Target) = 0;

  /// Runs the branch \p Test, and gives the last instruction that it ran.
  virtual const Instruction *runTest(const Instruction &Test) = 0;
  /// Carries out a primitive that is about threads.
  virtual Value perform(models::Primitive Used, const Instruction &Step) = 0;
  /// What a read of \p Place gives whatever it holds, if anything.
  virtual Value supply(Cell &Place) = 0;
  /// Drops those of \p Found that \p Pointer cannot lead to in this run.
  virtual void narrow(Term Pointer, llvm::SmallVectorImpl<Referent> &Found) = 0;
  /// Whether another run stands for the call of \p Callee.
  virtual bool isRunElsewhere(Value Callee, bool IsClosure) = 0;
  /// Whether other runs stand for the items that \p Taken is one of.
  virtual bool isHandedOver(Value Taken) const = 0;
  /// Whether others keep \p Fact true for as long as \p Turning waits for them.
  virtual bool isRefilled(const Loop &Turning, Term Fact) const = 0;
};

} // namespace pooltidy

#endif // POOLTIDY_INTERPRET_OBSERVER_H
