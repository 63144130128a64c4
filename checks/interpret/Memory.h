//===- Memory.h - Pointers, variables, objects and containers ---*- C++ -*-===//

#ifndef POOLTIDY_INTERPRET_MEMORY_H
#define POOLTIDY_INTERPRET_MEMORY_H

#include "interpret/Component.h"

namespace pooltidy::interpret {

using Targets = llvm::SmallVector<Referent, 2>;

/// Whether \p Places are objects of several classes.
inline bool isMixed(const Targets &Places) {
  return !llvm::all_equal(
      llvm::map_range(Places, [](Referent Each) { return Each.Place->Holds; }));
}

class Memory : Component<Heap> {
public:
  using Component::Component;

  /// Leaves out unknown objects if some are known, and says so in \p IsPartial.
  Targets targets(Value Pointer, bool *IsPartial = nullptr);
  Cell *onlyTarget(Value Pointer);
  Type *typeAt(Value Place);
  Value gather(const Targets &Places, llvm::function_ref<Value(Cell &)> Get);
  /// Runs \p Each for every target, each on a path of its own.
  Value fork(Value Pointer, llvm::function_ref<Value(Cell &, Value)> Each);
  Value field(Value Object, const FieldName *Name, Type *Holds = nullptr);
  Value load(Value Pointer);
  void store(Value Pointer, Value Given, Term Step = nullptr);
  Value read(Cell &Place);
  void write(Cell &Place, Value Given, Term Step = nullptr) {
    write({&Place, Make.One}, Given, Step);
  }
  void write(Referent To, Value Given, Term Step);
  void writeThreadLocal(Cell &Place, Value Given);

  /// What this thread last put there, unobserved.
  Value ownValue(Cell &Place, const State &In);
  Value ownValue(Cell &Place) { return ownValue(Place, Now); }
  Value ownValueAt(Value Pointer);
  Value defaultValue(Cell &Place);
  void setOwnValue(Cell &Place, Value Given, State &In);

private:
  void addTargets(Term Pointer, Term Gate, Targets &Found);
};

class Variables : Component<Heap> {
public:
  using Component::Component;

  Cell &allocate(Key Which, Type *Holds, Object::Storage Kind);
  Cell &local(facts::Index Slot);
  Cell &global(Global &Variable);
  /// The context of the code that gives \p Place its value, outside all
  /// threads.
  Context &contextOfStatic(Cell &Place);
  void initialise(Cell &Place, Action Initialiser);

  /// Whether the way to a static's initialiser is worth showing.
  bool ShowsWayToStatics = false;

private:
  llvm::SmallPtrSet<const Cell *, 4> InitialisedHere;
};

class Objects : Component<Heap> {
public:
  using Component::Component;

  void copyObject(Value To, Value From, Type *Of, bool Moves, bool Assigns);
  void construct(Value To, Value From, bool Moves);
  /// Points to a copy on the heap, which \p Which tells from the others here.
  Value clone(Value From, Key Which, bool Moves);
  /// Value-initialises an object, as a container does its elements.
  void constructDefault(Value Place, Type *Of);
  void swapCells(Cell &Left, Cell &Right);
  void zero(Value Place, Type *Of);
  void destroy(Value Place, Type *Of);
  void destroyAs(Value Place, Type &Of);

  bool hasTimeForPart();

private:
  void copyCells(Value To, Value From);
  bool isOfEarlierTurn(Term Pointer, const Cell &Pointee) const;

  uint64_t PartsPastBudget = 0;
};

class Containers : Component<Heap> {
public:
  using Component::Component;

  llvm::SmallVector<Term, 4> arrayItems(Cell &Array);
  Value element(Value Container, Value Position, bool FromBack = false);
  Value offset(Value Pointer, Value Distance);
  Value listElement(const Instruction &Step);
  void forEach(Value Container, llvm::function_ref<void(Value)> Body);
  void insert(Cell &Container, Value Element, Cell::End At);
  void fill(Cell &Container, Value Count);
  void remove(Cell &Container, Cell::End At);
  void clear(Cell &Container);

  // Maps.cpp
  void removeKey(Cell &Container, Value Map, Value Key);
  Value lookUp(Cell &Container, Value Map, Value Key, bool Creates,
               Value Given = {});

private:
  bool leadsToWhatMatters(Cell &Place);
  void destroyOneOf(Value Elements, uint32_t Since);
  Value items(Cell &Container, const Trail *From);
  Cell &presenceOf(Cell &Entry);

  /// The element that was last added at a back, and when its call began.
  Cell *Appended = nullptr;
  uint32_t AppendedIn = 0;
};

/// Forgets what an earlier pass has left in \p Place and its parts.
void clearInitial(Cell &Place);

} // namespace pooltidy::interpret

#endif // POOLTIDY_INTERPRET_MEMORY_H
