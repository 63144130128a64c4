//===- World.h - Everything that one run of a program involves --*- C++ -*-===//
//
// Owns the cells, contexts and activations of one main function, or of a
// library's entry points, and keeps them from pass to pass.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_SOLVE_WORLD_H
#define POOLTIDY_SOLVE_WORLD_H

#include "solve/Havoc.h"
#include "solve/Query.h"
#include "solve/Visits.h"
#include <set>

namespace pooltidy {

/// An annotation and the unit that it stands in.
struct Declaration {
  Module *Home;
  const facts::Annotation *Facts;

  llvm::StringRef name() const { return Home->Facts.string(Facts->Name); }
  Position position() const { return Home->position(Facts->Loc); }
  llvm::ArrayRef<facts::Operand> arguments() const {
    return Facts->Arguments.of(Home->Facts.Operands);
  }
};

/// What all the worlds of a program share.
struct Universe {
  Universe(Program &Whole, const AnalysisOptions &Options);

  /// For a function that is about to be entered.
  const Plan &planOf(Function &Code);
  bool wasEntered(const Function &Code) const { return Plans.contains(&Code); }
  /// The number that the user gave for a field or a variable.
  std::optional<int> settingFor(const llvm::Twine &QualifiedName) const;

  /// Whether \p Missed may run code that uses the thread-local \p Place.
  bool mayTouch(const Gap &Missed, const Cell &Place) const;

  Program &Whole;
  const AnalysisOptions &Options;
  const Survey Map;
  /// By the FieldName, Global, Function or facts::Local that they are on.
  llvm::DenseMap<const void *, llvm::SmallVector<Declaration, 1>> Annotations;
  /// The functions that are annotated, or use what is.
  std::vector<CallGraph::Vertex> Declared;
  /// The loops and the calls that the survey takes for waits.
  llvm::DenseMap<const facts::Instruction *, const WaitSite *> WaitAt;
  /// What any solution so far has entered.
  llvm::DenseSet<const Function *> Run;
  /// The names that containers and shared owners keep their state under.
  const FieldName *Elements, *Size, *Tally, *AnyElement, *Owners;
  unsigned Passes = 0;
  llvm::raw_ostream *Trace = nullptr;

private:
  llvm::DenseMap<const Function *, std::unique_ptr<Plan>> Plans;
  mutable llvm::DenseMap<const Global *, CallGraph::Set> Users;
};

class World {
public:
  World(Universe &Shared, Query &Asked, bool IsLibrary);

  Context &context(Context &Parent, Context::Kind What, Function *In,
                   const facts::Instruction *At, Function *Callee = nullptr,
                   const void *Which = nullptr);
  /// The object that \p Key names within \p Made.
  Cell &object(const void *Made, const void *Key, Type *Holds,
               Object::Storage Kind);
  Cell &child(Cell &Parent, const FieldName *Name, Type *Holds = nullptr);
  Cell &child(Cell &Parent, unsigned Position, Type *Holds = nullptr);
  Cell &tallyOf(Cell &Counted);
  Cell &cell(uint32_t Id) { return Cells[Id]; }
  size_t cellCount() const { return Cells.size(); }
  void setType(Cell &Place, Type *Holds);
  void annotate(Cell &Place, const void *Declared);

  Queue &queueAt(Cell &Place);
  /// The activation that begins at \p Start, blank unless it is of this pass.
  Activation &activation(Context &Start);

  const Path *extend(const Path *Before, Term Fact, uint32_t Time);
  const Trail *trail(Trail::Kind What, const Trail *Before, Cell *Place,
                     Context *Site);
  /// \p Steps, as part of the item that \p Mark marks.
  const Trail *marked(const Trail *Steps, const Trail *Mark);
  /// The writes to \p Place, brought up to this pass.
  Traffic &trafficOf(Cell &Place) const;
  /// The cells of known objects that are the same field as \p Lost.
  llvm::ArrayRef<Cell *> peersOf(const Cell &Lost);
  void noteEntered(const Function &Code, llvm::ArrayRef<Argument> Given,
                   const Context &Call, bool IsCertain);
  /// Has the query track the regions that \p Place lies in.
  void track(Cell &Place);
  /// Has \p Counter, if it is one, read as a symbol from the next pass on.
  void watch(Cell &Counter);
  /// Whether code that ran, in this pass or the last, made that callable or an
  /// object of that class.
  bool wasMade(llvm::PointerUnion<const Function *, const Type *> What) const {
    const unsigned When = MadeInPass.lookup(What);
    return When && When + 1 >= Pass;
  }
  void noteMade(llvm::PointerUnion<const Function *, const Type *> What) {
    MadeInPass[What] = Pass;
  }
  /// Whether \p Target is reached only by guessing, and has not been yet.
  bool claimGuess(const Function &Target);
  void forEachCall(llvm::function_ref<void(const Context &)> Visit) const;

  void beginPass();
  uint32_t tick() { return ++Clock; }

  Universe &All;
  Query &Asked;
  Terms Make;
  Context Root;
  /// Its roots are entry points, and not a main function.
  const bool IsLibrary;
  /// The bound that ended the passes while they still showed more, if any did.
  const Bound *StoppedBy = nullptr;
  unsigned Pass = 0;
  uint32_t Clock = 0;
  uint64_t Steps = 0;
  /// Those in calls that were the first of their kind.
  uint64_t FreshSteps = 0;
  /// Likewise, for first calls on any objects.
  uint64_t NovelSteps = 0;
  /// When a model last declared an executor.
  uint32_t DeclaredAt = 0;
  UnseenCalls Unseen;
  std::optional<Visits> Calls; ///< Of this pass.
  /// How this pass has entered a function.
  struct Entries {
    /// With no guess on the way; in a loop, or by a thread that stands for
    /// many.
    bool IsCertain = false, IsRepeated = false;
    /// Not only on objects that stand in for unknown ones.
    bool IsOnOwnObject = false;
    /// The number that each argument always was, if it was one.
    llvm::SmallVector<Term, 2> Numbers = {};
  };
  llvm::DenseMap<const Function *, Entries> Entered;
  /// The short functions that have taken a lease, or given one back.
  llvm::DenseSet<const Function *> Leasers;
  /// The lines that submit tasks, and the last pass that got to each.
  llvm::DenseMap<const facts::Instruction *, unsigned> SubmitsReached;
  /// The virtual and indirect calls that this pass has made, and where.
  llvm::MapVector<const facts::Instruction *, Function *> Dispatched;
  llvm::DenseSet<const Function *> WasRoot;
  /// The calls that were skipped, by where they are and by what they returned.
  llvm::DenseMap<const facts::Instruction *, const Function *> SkippedAt;
  llvm::DenseMap<const Object *, const Function *> ResultsOf;
  /// The tests that guard a first use, each with the cell that it tests and
  /// whether its arm is all that is guarded.
  llvm::MapVector<std::pair<const facts::Instruction *, Cell *>, bool>
      LazyStarts;
  /// Grows whenever a pass finds out something that the next can use.
  size_t Learned = 0;
  std::vector<Activation *> Activations; ///< Of this pass, in order of start.
  std::deque<Queue> Queues;
  std::vector<std::pair<Cell *, Declaration>> Annotated;
  /// The counts that models declare to be of resources, as they start.
  llvm::MapVector<Cell *, Value> Capacities;
  /// The call that each frame of a lazy coroutine is yet to make.
  llvm::DenseMap<const Cell *, Invocation> LazyCalls;
  llvm::DenseMap<size_t, unsigned> StartsBySignature;

private:
  Cell &makeCell(Cell *Parent, Object *Root, Type *Holds);
  void watchLikeOthers(Cell &Made);

  llvm::BumpPtrAllocator Arena;
  std::deque<Cell> Cells;
  std::deque<Context> Contexts;
  std::deque<Activation> AllActivations;
  Interner<Context> ContextsByKey;
  Interner<Cell> Objects;
  llvm::DenseMap<const Context *, Activation *> ActivationsByStart;
  std::vector<const FieldName *> Positions;

  struct Peers {
    std::vector<Cell *> All, Alive;
    std::pair<unsigned, size_t> AliveAsOf;
  };
  llvm::DenseMap<std::pair<const FieldName *, const Type *>, Peers> ByField;
  llvm::DenseSet<const Function *> Guessed, ReachedBefore;
  llvm::DenseMap<llvm::PointerUnion<const Function *, const Type *>, unsigned>
      MadeInPass;
  llvm::DenseSet<std::pair<const void *, const FieldName *>> WatchedOrigins;
  uint32_t PassBegan = 0, LastPassBegan = 0;
};

/// The same for the queues of all pools of one class.
const void *kindOf(const Queue *Work);

/// Whether \p Whole reads the size of a container that threads share.
inline bool readsSharedSize(const World &In, Term Whole) {
  return readsShared(
      Whole, [&](const Cell &Read) { return Read.Field == In.All.Size; });
}

/// The survey's name for a home-made queue that has workers.
std::optional<Channel> channelOf(const Queue &Found);

/// Whether instances of \p Of can share the one object \p Shared.
bool isRepeatedFor(const Activation &Of, const Object &Shared);

} // namespace pooltidy

#endif // POOLTIDY_SOLVE_WORLD_H
