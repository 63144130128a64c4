//===- World.h - Everything that one run of a program involves --*- C++ -*-===//
//
// Owns the cells, contexts and activations of one main function, or of a
// library's entry points, and keeps them from pass to pass.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_SOLVE_WORLD_H
#define POOLTIDY_SOLVE_WORLD_H

#include "link/CallGraph.h"
#include "solve/Activation.h"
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

  /// A program of up to this many instructions is followed in full.
  static constexpr size_t SmallProgram = 20000;
  bool isSmall() const { return Calls.size() <= SmallProgram; }

  /// For a function that is about to be entered.
  const Plan &planOf(Function &Code);
  bool wasEntered(const Function &Code) const { return Plans.contains(&Code); }
  /// The number that the user gave for a field or a variable.
  std::optional<int> settingFor(const llvm::Twine &QualifiedName) const;

  Program &Whole;
  const AnalysisOptions &Options;
  const CallGraph Calls;
  /// By the FieldName, Global, Function or facts::Local that they are on.
  llvm::DenseMap<const void *, llvm::SmallVector<Declaration, 1>> Annotations;
  std::set<Remark> Limits;
  /// Some call could not be followed, so main may reach more than was seen.
  bool LostTrack = false;
  /// The names that containers and shared owners keep their state under.
  const FieldName *Elements, *Size, *Tally, *AnyElement, *Owners;
  unsigned Passes = 0;
  llvm::raw_ostream *Trace = nullptr;

private:
  llvm::DenseMap<const Function *, std::unique_ptr<Plan>> Plans;
};

class World {
public:
  explicit World(Universe &Shared);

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
  /// Whether the pass is costly enough to go without what has shown no effect.
  bool isThrifty() const { return IsSelective || Steps > 30'000; }
  void beginPass();
  uint32_t tick() { return ++Clock; }

  Universe &All;
  Terms Make;
  Context Root;
  /// Only what leads to a thread, a wait or a thread-local is followed.
  bool IsSelective = false;
  /// Its roots are entry points, and not a main function.
  bool IsLibrary = false;
  unsigned Pass = 0;
  uint32_t Clock = 0;
  uint64_t Steps = 0;
  /// Grows with each start, wait, signal or other event that the rules read.
  uint64_t Effects = 0;
  /// What has come of following each kind of costly call.
  struct Record {
    bool HadEffect = false;
    /// In this pass, since the next may see more in the same code.
    unsigned IdleVisits = 0;
  };
  llvm::DenseMap<uint64_t, Record> Records;
  uint64_t KindsOfCall = 0; ///< Grows with each that is new to its pass.
  /// Grows whenever a pass finds out something that the next can use.
  size_t Learned = 0;
  std::vector<Activation *> Activations; ///< Of this pass, in order of start.
  std::deque<Queue> Queues;
  std::vector<std::pair<Cell *, Declaration>> Annotated;
  /// The counts that models declare to be of resources, as they start.
  llvm::MapVector<Cell *, Value> Capacities;
  /// The call that each frame of a lazy coroutine is yet to make.
  struct LazyCall {
    Function *Target;
    Value This;
    llvm::SmallVector<Argument, 4> Given;
  };
  llvm::DenseMap<const Cell *, LazyCall> LazyCalls;
  llvm::DenseMap<size_t, unsigned> StartsBySignature;

private:
  Cell &makeCell(Cell *Parent, Object *Root, Type *Holds);

  llvm::BumpPtrAllocator Arena;
  std::deque<Cell> Cells;
  std::deque<Context> Contexts;
  std::deque<Activation> AllActivations;
  Interner<Context> ContextsByKey;
  Interner<Cell> Objects;
  llvm::DenseMap<const Context *, Activation *> ActivationsByStart;
  std::vector<const FieldName *> Positions;
};

/// Whether \p Whole reads the size of a container that threads share.
inline bool readsSharedSize(const World &In, Term Whole) {
  return readsShared(
      Whole, [&](const Cell &Read) { return Read.Field == In.All.Size; });
}

/// Whether instances of \p Of can share the one object \p Shared.
bool isRepeatedFor(const Activation &Of, const Object &Shared);

} // namespace pooltidy

#endif // POOLTIDY_SOLVE_WORLD_H
