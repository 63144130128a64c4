//===- Interpreter.h - Evaluates one thread or task -------------*- C++ -*-===//
//
// Runs facts on symbolic values, following every call that matters. Both arms
// of an undecided branch are run and joined, a loop's body is run once, and a
// read sees what other activations may write at the same time. The source files
// split it by subject, as the sections below do.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_SOLVE_INTERPRETER_H
#define POOLTIDY_SOLVE_INTERPRETER_H

#include "models/Primitives.h"
#include "solve/World.h"

namespace pooltidy {

class Interpreter {
public:
  Interpreter(World &Here, Activation &Self);

  /// Runs the initialisers \p Statics, then the root's entry with unknown
  /// arguments.
  void runRoot(llvm::ArrayRef<Global *> Statics);
  /// Runs a thread, or a task on the thread of \p Worker if there is one.
  void runStarted(const Consumer *Worker);

private:
  using Instruction = facts::Instruction;
  using Action = llvm::function_ref<void()>;
  using Arguments = llvm::ArrayRef<Argument>;

  struct Target {
    Cell *Place;
    Term Gate; ///< When the pointer points here; none if that is not known.
  };
  using Targets = llvm::SmallVector<Target, 2>;

  struct OpenLoop {
    Context *Where;
    Frame *In;
    const Instruction *Code;
    State Head;
    size_t FirstCounterRead;
    uint32_t Began;
    uint32_t FirstTerm;
    bool Blocks = false, HasInnerWait = false, Sleeps = false, Pauses = false;
    /// Its text has a call that blocks, whether or not that is reached.
    bool MayBlock = false;
    Store PausedWith = {};
  };
  struct LoopOutcome;

  // Control.cpp and Branches.cpp
  void runChildren(const Instruction &Parent);
  void execute(const Instruction &Step);
  void runIf(const Instruction &Test);
  Value compute(const Instruction &Step);
  Value arithmetic(facts::Op Code, Value Left, Value Right);
  llvm::ArrayRef<facts::Operand> operandsOf(const Instruction &Step) const {
    return Step.Operands.of(F->Code->Home->Facts.Operands);
  }
  Value evaluate(facts::Operand Given);
  Value operand(const Instruction &Step, unsigned Position);
  Value *promoted(const Instruction &Step);
  Term condition(Value Tested);
  void assume(Term Fact);
  /// Goes on where \p Test holds, and returns the state where it does not.
  State split(Term Test);
  void branch(Term Test, Action Then, Action Otherwise);
  void join(State &Into, State Other);
  Value join(Term Gate, Value Then, Value Otherwise);
  void jump(Jump::Kind What, facts::Index Label = 0, Type *Thrown = nullptr);
  void land(size_t FirstJump, llvm::function_ref<bool(const Jump &)> Wanted);
  void runScope(const Instruction &Scope);
  void runCleanup(Cleanup Pending, bool IsUnwinding);
  void runTry(const Instruction &Try);
  Context &site(const void *Which = nullptr);
  Event event() { return {&site(), W.tick(), Now.Assumed}; }
  Term unknown();

  // Loops.cpp and Polling.cpp
  void runLoop(const Instruction &Loop);
  void runIteration(const Instruction &Loop, State &Leaving, Term &Test);
  void repeat(Value Count, const void *Which, Action Body);
  void iterate(Context &Where, llvm::function_ref<void(LoopOutcome &)> Body);
  void generalise(LoopOutcome &Loop);
  void findChanges(LoopOutcome &Loop);
  void countTrips(LoopOutcome &Loop);
  void leave(LoopOutcome &Loop, State &Exit, bool IsAtTest);
  void recordLongWait(LoopOutcome &Loop, bool HasExit, bool CanExit);

  // Memory.cpp and Variables.cpp
  /// Leaves out unknown objects if some are known, and says so in \p IsPartial.
  Targets targets(Value Pointer, bool *IsPartial = nullptr);
  void addTargets(Term Pointer, Term Gate, Targets &Found);
  Cell *onlyTarget(Value Pointer);
  Value gather(const Targets &All, llvm::function_ref<Value(Cell &)> Get);
  /// Runs \p Each for every target, each on a path of its own.
  Value fork(Value Pointer, llvm::function_ref<Value(Cell &, Value)> Each);
  Value address(Cell &Place, const Trail *From = nullptr) {
    return {Make.address(&Place), From};
  }
  Value field(Value Object, const FieldName *Name, Type *Holds = nullptr);
  Value load(Value Pointer);
  void store(Value Pointer, Value Given, Term Step = nullptr);
  Value read(Cell &Place);
  void write(Cell &Place, Value Given, Term Step = nullptr) {
    write({&Place, Make.One}, Given, Step);
  }
  void write(Target To, Value Given, Term Step);
  void notePointer(Cell &Place, Value &Stored);
  void name(Cell &Pointee, const Type *PointerType, llvm::StringRef Name,
            const Cell *By);
  void count(Cell &Counted, Term Step);
  Value ownValue(Cell &Place, const State &In);
  Value ownValue(Cell &Place) { return ownValue(Place, Now); }
  Value ownValueAt(Value Pointer);
  Value defaultValue(Cell &Place);
  void setOwnValue(Cell &Place, Value Given, State &In);
  Cell &allocate(const void *Key, Type *Holds, Object::Storage Kind);
  Cell &local(facts::Index Slot);
  Cell &global(Global &Variable);
  Context &contextOfStatic(Cell &Place);
  void initialise(Cell &Place, Action Initialiser);

  // Lazy.cpp: objects that are made on first use.
  Value foundEmpty(Cell &Place, Value Own);
  void noteFilled(Cell &Place, Term Stored);
  void learnLazyStarts();
  const Instruction &runTest(const Instruction &Test);

  // Sharing.cpp: what threads see of each other.
  bool isWorkersOwn(const Cell &Place) const;
  void publish(Cell &Place, Value Stored, Term Step);
  bool mayObserve(const Write &Other, const Cell &Place) const;
  const Traffic::View &othersWrites(Cell &Place);
  Value withInterference(Cell &Place, Value Own);
  Value remainingOwners(Cell &Count, Value Own);
  void learnFrom(Term Fact);

  // Objects.cpp: copying and destroying.
  void copyObject(Value To, Value From, Type *Of, bool Moves, bool Assigns);
  void copyCells(Value To, Value From);
  void construct(Value To, Value From, bool Moves);
  void swapCells(Cell &Left, Cell &Right);
  void zero(Value Place, Type *Of);
  void destroy(Value Place, Type *Of);
  void destroyAs(Value Place, Type &Of);
  Type *typeAt(Value Place);

  // Calls.cpp and Skipping.cpp
  Value runCall(const Instruction &Step);
  Value call(Function &Callee, Value Result, Value This, Arguments Given,
             bool IsVirtual = false);
  Value enter(Function &Code, Function *Called, Value Result, Value This,
              Arguments Given);
  Value runModel(Function &Model, Value This, Arguments Given = {}) {
    return enter(Model, nullptr, {}, This, Given);
  }
  Function *dispatch(Function &Virtual, Cell &Receiver);
  void constructExternal(Cell &Place, Type *Class, bool Always);
  llvm::SmallVector<Argument, 4> unknownArguments(Function &Callee,
                                                  Object::Storage From);
  bool isCutRecursion(const Context &Call);
  Value skip(Function &Callee, Value Result, Value This, Arguments Given);
  void forget(Target To, const Function &By, bool IsExternal);
  void forgetCaptured(Cell &Closure, const Function &By);
  void escape(Cell &Place, unsigned Depth);
  void noteUnseen(llvm::ArrayRef<Function *> Skipped);
  void callBack(Function &Library, Arguments Given);
  void trace(const llvm::Twine &What, Value Shown) const;

  // Following.cpp: which calls are entered.
  bool isCheap(const Function &Callee) const;
  bool needs(const Function &Callee) const;
  bool isWanted(const Function &Callee, Value This, Arguments Given) const;
  Visit::Effect effectOf(const Function &Callee, const State &Before,
                         uint32_t Start, Value Returned) const;
  Value enterAndRemember(Function &Callee, Visit &Record, Value Result,
                         Value This, Arguments Given);
  bool isWorthRepeating(const Function &Target, Value This,
                        const Visits::Expense &Alike) const;
  bool repeats(const Visit &Earlier);
  Value followOrSkip(Function &Callee, Value Result, Value This,
                     Arguments Given);
  bool hasTimeForPart();

  // Lost.cpp: calls and fields of objects that were lost track of.
  const Frame &userFrame() const;
  void addGap(Gap::Cause Why, const Function *Named,
              llvm::ArrayRef<Function *> Targets);
  void cut(const Bound &Hit, Function *Target);
  Term findElsewhere(Cell &Lost);
  Cell &standIn(const void *For, Type *Class, Object::Storage Kind);
  void guess(const Invocation &Made);
  Value callShipped(Function &Virtual, Cell &Receiver,
                    llvm::ArrayRef<Implementation> Left, Value Result,
                    Arguments Given);
  Value callUnknownObject(Function &Virtual, Cell &Receiver, Value Result,
                          Arguments Given);
  Value callUnknownCallable(Value Callable, Arguments Given);

  // Invoke.cpp: calling what a library holds.
  /// Calls the callable at \p Place, and gives the place of its result.
  Value invoke(Value Place, Arguments Given);
  Value run(const Invocation &Made);
  Value invokePack(Cell &Pack, Value Place, Arguments Extra);
  Value callPointer(Value Pointer, Arguments Given,
                    llvm::function_ref<Value(Function &)> Call);
  Value adaptAndCall(Function &Callee, Value This, Arguments Given);
  Argument adapt(Argument Given, Parameter Wanted, const void *Key);
  Value placeOf(Argument Given, const void *Key);
  Cell &pack(size_t First, size_t Count);
  Value construction(Value Holder);

  // Containers.cpp
  llvm::SmallVector<Term, 4> arrayItems(Cell &Array);
  Value items(Cell &Container, const Trail *From);
  Value element(Value Container, Value Position, bool FromBack = false);
  Value offset(Value Pointer, Value Distance);
  Value listElement(const Instruction &Step);
  void forEach(Value Container, llvm::function_ref<void(Value)> Body);
  void insert(Cell &Container, Value Element, Cell::End At);
  void fill(Cell &Container, Value Count);
  void remove(Cell &Container, Cell::End At);
  void clear(Cell &Container);
  bool cameFrom(const Cell &Elements, const Cell &Item) const;
  void noteRemoval(Cell &Elements, Value Taken, Cell::End At);

  // Maps.cpp
  void removeKey(Cell &Container, Value Map, Value Key);
  Value lookUp(Cell &Container, Value Map, Value Key, bool Creates,
               Value Mapped = {});
  Cell &presenceOf(Cell &Entry);

  // Activations.cpp, Queues.cpp and Waiting.cpp
  Event ownerCall(bool IsForThread) const;
  const Trail *routeTo(const Event &Call) const;
  Activation &start(Activation::Kind What, const void *Which = nullptr);
  Value startBlock(Activation::Kind What, unsigned Options, Queue *On,
                   const Trail *Route);
  enum class Callbacks { Once, InTurn, AtOnce };
  void startCallback(Invocation Made, Callbacks How = Callbacks::InTurn);
  void enqueue(Cell &Place, Value Item);
  Value markIfQueued(Cell &Place, Value Found, bool IsForeign);
  bool hasAddedTo(Cell &Elements) const;
  bool isStillFed(Cell &Elements) const;
  bool isQueuedWork(Value Callee, bool IsClosure);
  void ruleOutAsQueue(Cell &Place);
  void noteDataQueue(const OpenLoop &Loop);
  void addConsumer(Queue &From, const OpenLoop *Loop, const Context &Taken);
  void help(Queue &Of, Activation *Stolen, bool IsIsolated);
  const WaitSite *meetWait();
  void recordWait(Wait Made);
  bool isRuledOut(Term Guard, const OpenLoop &Loop) const;
  void block(bool HasTimedForm);
  void pause(bool IsSleep);
  void watchCounters(size_t FirstRead);

  // Flags.cpp: pools that mark their items as busy.
  void noteFlagRead(Cell &Flag, Term Found);
  void countClaim(const Targets &Flags, Term Stored);
  Term allClaimed(const OpenLoop &Retried);

  // ThreadLocals.cpp
  Value inherited(Cell &Place, Term Start);
  Value readThreadLocal(Cell &Place);
  void writeThreadLocal(Cell &Place, Value Given);
  void noteIfLacking(Term Tested);
  void use(Value Used);
  void useObject(Cell &Place, unsigned Depth = 0);
  Term settle(Term Known);
  void note(ThreadLocalEvent::Kind What, Cell &Place, Term Stored,
            Context *Source = nullptr);
  void noteExit();

  // Primitives.cpp and ThreadPrimitives.cpp
  Value runPrimitive(const Instruction &Step);
  Value runObjectPrimitive(models::Primitive Used, const Instruction &Step);
  Value runThreadPrimitive(models::Primitive Used, const Instruction &Step);
  Queue *executorAt(Cell &Place);
  Value argument(size_t Position);
  bool isMovable(Value Place);

  World &W;
  Universe &All;
  Terms &Make;
  Activation &Self;
  const Consumer *Worker = nullptr;
  State Now;
  Frame *F = nullptr;
  llvm::SmallVector<OpenLoop *, 8> Loops;
  /// The counters and flags that the open loops have read.
  std::vector<Cell *> CounterReads;
  Havoc Unseen;
  llvm::DenseSet<const Function *> Entered;
  llvm::SmallPtrSet<Term, 2> HandedOver;
  /// The flags that the calls under way have tested, and the tracked cells that
  /// they have written.
  std::vector<Cell *> Consulted;
  /// A long-lived cell that has just been read as null.
  Cell *FoundEmpty = nullptr;
  llvm::SmallPtrSet<const Cell *, 4> InitialisedHere, UsedHere;
  /// The variable whose initialiser is running.
  Cell *Initialising = nullptr;
  /// The thread-local that the code in hand runs on a test for the presence of.
  const Cell *Lacking = nullptr;
  /// The item that was queued last, while its fields may still be written.
  Activation *Filling = nullptr;
  uint64_t LastStep, PartsPastBudget = 0;
  uint32_t Began;
  /// When it last waited, signalled or read what another task may have left.
  uint32_t ObservedAt = 0;
  /// When it last stored a pointer that leads to a site.
  uint32_t WiredAt = 0;
  /// When an element was last chosen in turn, as by a counter modulo a size.
  uint32_t DealtAt = 0;
  /// Objects made since then are known to this thread alone.
  uint32_t LastShared = 0;
  unsigned CallDepth = 0, UserDepth = 0, SteeredCalls = 0, OpenTries = 0;
  /// Where the number in the latest test came from.
  const Trail *LastOrigin = nullptr;
  bool HasReadThreadLocal = false;
  /// The code in hand runs only on some test of a thread-local's old value.
  bool IsRefilling = false;
  bool IsGuessing;
  /// It is a pooled task, or a thread that one has started.
  const bool IsInTask;
};

} // namespace pooltidy

#endif // POOLTIDY_SOLVE_INTERPRETER_H
