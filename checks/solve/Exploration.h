//===- Exploration.h - Evaluates one activation for a query -----*- C++ -*-===//
//
// Puts together the evaluator, the observers of a thread, and the parts that
// choose which calls to follow and stand in for the rest.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_SOLVE_EXPLORATION_H
#define POOLTIDY_SOLVE_EXPLORATION_H

#include "solve/Search.h"
#include "threads/Thread.h"

namespace pooltidy {

class Exploration;

/// The instruction that \p Inner is a child of.
inline const facts::Instruction &parentOf(const facts::Instruction &Inner) {
  const facts::Instruction *Outer = &Inner - 1;
  while (Outer + Outer->Size <= &Inner)
    --Outer;
  return *Outer;
}

inline bool encloses(const facts::Instruction &Outer,
                     const facts::Instruction *Inner) {
  return &Outer <= Inner && Inner < &Outer + Outer.Size;
}

class Explorer : public Watcher<Search> {
public:
  explicit Explorer(Exploration &Whole);

protected:
  Exploration &R;
};

/// Chooses the calls to enter.
class Following final : public Explorer {
public:
  using Explorer::Explorer;

  void reads(Cell &Place, Value &Found) override;
  void willWrite(Cell &Place, Value &Given, Term Step) override;
  void wrote(Cell &Place, Value Given, Term Step, Term Gate) override;
  void opens(const Loop &) override { trackAwaited(); }
  void calls(const Instruction &Step, const Function *Named) override;
  void enters(const Function &Code, Arguments Given,
              const Context &Call) override {
    W.noteEntered(Code, Given, Call, !T.IsGuessing, Self.On);
  }
  void makes(Makeable What) override { W.noteMade(What); }
  void refuses() override { RefusedAt = W.tick(); }

  bool needs(const Function &Target) const;
  Value followOrSkip(Function &Target, Value Result, Value This,
                     Arguments Given);

private:
  static bool hasResult(const Function &Target);
  static bool isItem(Value This, Arguments Given);
  static bool isMeetingPlace(Value Passed);

  bool hasTime() const { return W.Steps < E.LastStep; }
  void trackAwaited();
  void noteDispatch(const Instruction &Step);
  bool isCheap(const Function &Target) const;
  bool isWanted(const Function &Target, Value This, Arguments Given) const;
  const Instruction *workInHand(const Function &Target) const;
  Value enterSetUp(Function &Target, Value Result, Value This, Arguments Given,
                   llvm::function_ref<Value()> Enter);

  // Repeats.cpp
  Value enterUnlessRepeat(Function &Target, Value Result, Value This,
                          Arguments Given);
  Visit::Effect effectOf(const Function &Target, const State &Before,
                         uint32_t Start, Value Returned) const;
  Value enterAndRemember(Function &Target, Visit &Record, Value Result,
                         Value This, Arguments Given);
  bool isWorthRepeating(const Function &Target, Value This,
                        const Visits::Expense &Alike) const;
  void noteUnseenThreadState(Function &Target, const Visit &Earlier);
  bool waitsAnew(const Visit &Earlier) const;
  bool repeats(const Visit &Earlier);
  bool isRoutine(const Function &Target, const Visit &Earlier,
                 const Visits::Expense &Alike);
  bool readsAsBefore(const Visit &Earlier);
  bool mayNestAnew(const Function &Target);
  void noteLeases(const Function &Target, const Store &HeldBefore,
                  uint32_t Start, uint64_t Steps);

  llvm::DenseSet<const Function *> Entered;
  /// The flags that the calls under way have tested, and the tracked cells that
  /// they have written.
  std::vector<Cell *> Consulted;
  /// When it last stored a pointer that leads to a site.
  uint32_t WiredAt = 0;
  /// When it last gave such a function to an object that was there before.
  uint32_t RegisteredAt = 0;
  /// When it last moved a count that is tracked.
  uint32_t CountedAt = 0;
  /// The step at which it was given Thread::WorkInHand.
  uint64_t HandedAtStep = 0;
  /// When it last threw, or ended the program.
  uint32_t RefusedAt = 0;
  /// The call that last left it with a new lease.
  const Instruction *LeasedAt = nullptr;
};

/// Makes unknown what a call that is not entered may write.
class Havoc final : public Explorer {
public:
  using Explorer::Explorer;

  /// The query is asked to track a stale value that leads to a site, so that
  /// the next pass has the true one.
  void reads(Cell &Place, Value &Own) override;
  void wrote(Cell &Place, Value Given, Term Step, Term Gate) override;

  void noteUnseen(llvm::ArrayRef<Function *> Skipped);

  // Skipping.cpp
  Value skip(Function &Target, Value Result, Value This, Arguments Given);
  Value defaultOf(const Function &Target, Arguments Given);

private:
  void forget(Referent To, const Function &By, bool IsExternal,
              bool IsWhole = false);
  bool mayReplace(const Function &Target, const Argument &Given,
                  const Cell &Record) const;
  void throwIfExpected(const Function &Target);
  bool isSetOutOfView(const Cell &Place) const;
  bool mayBeFilledUnseen(Cell &Place);
  void noteKept(Cell &Given);
  void forgetCaptured(Cell &Closure, const Function &By);
  void forgetViewed(Cell &Given, const Function &By);
  void escape(Cell &Place, unsigned Depth);
  void callBack(Function &Library, Arguments Given);
  /// When unseen code last had the chance to change \p Within; 0 if never.
  uint32_t lastChange(Region Within, const Cell &Place, bool IsTracked);

  struct Skip {
    CallGraph::Vertex Callee;
    uint32_t Time;
  };
  struct Cursor {
    size_t Searched = 0;
    uint32_t Time = 0;
  };

  std::vector<Skip> Skips;
  /// When code with no source was last called.
  uint32_t CalledOutAt = 0;
  llvm::DenseMap<Region, Cursor> Cursors;
  llvm::SmallPtrSet<Term, 2> HandedOver;
};

/// Calls and fields of objects that were lost track of.
class Lost final : public Explorer {
public:
  using Explorer::Explorer;

  void addGap(Gap::Cause Why, const Function *Named,
              llvm::ArrayRef<Function *> Targets);
  void cut(const Bound &Hit, Function *Target);
  Term findElsewhere(Cell &Part);
  void constructExternal(Cell &Place, Type *Class, bool Always);
  Value callUnknownObject(Function &Virtual, Cell &Receiver, Value Result,
                          Arguments Given);
  Value callUnknownCallable(Value Callable, Arguments Given);
  void callLeftOut(const Instruction &Call);

private:
  Invocation invocationOf(Function &Target, Arguments Given);
  void mayRun(const Invocation &Made);
  bool canOnlyRunHere(const Function &Target) const;
  /// Makes a call that the survey says is possible.
  void attempt(const Invocation &Made);
  void guess(const Invocation &Made);
  Value callShipped(Function &Virtual, Cell &Receiver,
                    llvm::ArrayRef<Implementation> Left, Value Result,
                    Arguments Given);
};

/// Objects that are made on first use.
class Lazy final : public Explorer {
public:
  using Explorer::Explorer;

  void reads(Cell &Place, Value &Own) override;
  void wrote(Cell &Place, Value Given, Term Step, Term Gate) override;
  void returns() override;

  const Instruction *runTest(const Instruction &Test);

private:
  /// A test that found a long-lived cell empty, and what filled it afterwards.
  struct Absence {
    const Frame *In;
    const Instruction *Test;
    Cell *Place;
    uint32_t Time;

    Term Filled = nullptr;
    bool IsInArm = false;
  };

  void learnFrom(const Absence &Each);

  /// Those of the calls under way.
  std::vector<Absence> Absences;
  /// A long-lived cell that has just been read as null.
  Cell *FoundEmpty = nullptr;
};

class Exploration final : Guide {
public:
  Exploration(Search &Here, Activation &Self, const Consumer *Worker = nullptr);

  /// Runs the initialisers \p Statics, then the root's entry with unknown
  /// arguments.
  void runRoot(llvm::ArrayRef<Global *> Statics);
  void runStarted() { T.Starting.runStarted(); }

  Search &W;
  Activation &Self;
  Evaluator E;
  Thread T;
  Following Choices;
  Havoc Unseen;
  Lost Unknowns;
  Lazy FirstUses;

private:
  bool matters(const Function &Code) const override {
    return Code.Model ? W.All.Map.Models[Code].isConcurrent()
                      : W.Asked.matters(Code);
  }
  bool matters(const Type *Of) const override { return W.Asked.isCarrier(Of); }
  bool isInView(const Global &Variable) const override;
  bool believesNull() const override;
  Value follow(Function &Target, Value Result, Value This,
               Arguments Given) override {
    return Choices.followOrSkip(Target, Result, This, Given);
  }
  Value skip(Function &Target, Value Result, Value This,
             Arguments Given) override {
    return Unseen.skip(Target, Result, This, Given);
  }
  Value callUnknownObject(Function &Virtual, Cell &Receiver, Value Result,
                          Arguments Given) override {
    return Unknowns.callUnknownObject(Virtual, Receiver, Result, Given);
  }
  Value callUnknownCallable(Value Callable, Arguments Given) override {
    return Unknowns.callUnknownCallable(Callable, Given);
  }
  void meetExternal(Cell &Receiver, Type *Class) override {
    Unknowns.constructExternal(Receiver, Class, /*Always=*/false);
  }
  Term findElsewhere(Cell &Part) override {
    return Unknowns.findElsewhere(Part);
  }
  void cut(const Bound &Hit, Function *Target) override;
  const Instruction *runTest(const Instruction &Test) override {
    return FirstUses.runTest(Test);
  }
  Value perform(models::Primitive Used, const Instruction &Step) override {
    return T.Primitives.perform(Used, Step);
  }
  Value supply(Cell &Place) override {
    return Place.isThreadLocal() ? T.Locals.readThreadLocal(Place)
                                 : T.Queuing.pinnedAt(Place);
  }
  void narrow(Term Pointer, llvm::SmallVectorImpl<Referent> &Found) override {
    T.Queuing.narrow(Pointer, Found);
  }
  bool isRunElsewhere(Value Callee, bool IsClosure) override {
    return T.Queuing.isQueuedWork(Callee, IsClosure);
  }
  bool isHandedOver(Value Taken) const override {
    return Taken.mark() && roleOf(*Taken.mark()->Place).Work;
  }
  bool isRefilled(const Loop &Turning, Term Fact) const override {
    return T.Waiting.notesOn(Turning).HasInnerWait && W.readsSharedSize(Fact);
  }

  /// Each sees a value that is read as those before it have left it.
  Observers<Lazy, Havoc, Following, Naming, Waits, Claims, FreeLists, Holding,
            Interference, ThreadLocals, Queues, Rings>
      Watching;
};

} // namespace pooltidy

#endif // POOLTIDY_SOLVE_EXPLORATION_H
