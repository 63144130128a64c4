//===- Heap.h - The cells and contexts of one program -----------*- C++ -*-===//
//
// Names each object by the context that made it, so that names hold from one
// pass to the next.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_SYMBOLIC_HEAP_H
#define POOLTIDY_SYMBOLIC_HEAP_H

#include "symbolic/State.h"

namespace pooltidy {

class Heap {
public:
  explicit Heap(Program &Whole);
  Heap(const Heap &) = delete;
  virtual ~Heap() = default;

  Context &context(Context &Parent, Context::Kind What, Function *In,
                   const facts::Instruction *At, Function *Callee = nullptr,
                   Key Which = {});
  /// The object that \p Which names within \p Owner.
  Cell &object(Key Owner, Key Which, Type *Holds, Object::Storage Kind);
  /// Takes the place of an object of unknown class.
  Cell &standIn(Key For, Type *Class, Object::Storage Kind);
  Cell &child(Cell &Parent, const FieldName *Name, Type *Holds = nullptr);
  Cell &child(Cell &Parent, unsigned Position, Type *Holds = nullptr);
  Cell &cell(uint32_t Id) { return Cells[Id]; }
  const Cell &cell(uint32_t Id) const { return Cells[Id]; }
  size_t cellCount() const { return Cells.size(); }
  void setType(Cell &Place, Type *Holds);
  void forEachCall(llvm::function_ref<void(const Context &)> Visit) const;

  const Path *extend(const Path *Before, Term Fact, uint32_t Time);
  const Trail *trail(Trail::Kind What, const Trail *Before, Cell *Place,
                     Context *Site);
  /// \p Steps, as part of the item that \p Mark marks.
  const Trail *marked(const Trail *Steps, const Trail *Mark);
  uint32_t tick() { return ++Clock; }

  Program &Whole;
  /// Terms never change, so making one leaves the heap as it was.
  mutable Terms Make;
  Context Root;
  /// The names that containers and shared owners keep their state under.
  const FieldName *const Elements, *const Size, *const AnyElement,
                                                    *const Owners;
  unsigned Pass = 1;
  uint32_t Clock = 0;
  uint64_t Steps = 0;
  /// Grows whenever a pass finds out something that the next can use.
  size_t Learned = 0;
  /// The call that each frame of a lazy coroutine is yet to make.
  llvm::DenseMap<const Cell *, Invocation> LazyCalls;
  /// Where each suspended coroutine goes on.
  llvm::DenseMap<const Cell *, Continuation> Suspended;

protected:
  /// Is told of each new cell.
  virtual void describe(Cell &) {}

private:
  Cell &makeCell(Cell *Parent, Object *Root, Type *Holds);

  llvm::BumpPtrAllocator Arena;
  std::deque<Cell> Cells;
  std::deque<Context> Contexts;
  Interner<Context> ContextsByKey;
  Interner<Cell> Objects;
  std::vector<const FieldName *> Positions;
};

} // namespace pooltidy

#endif // POOLTIDY_SYMBOLIC_HEAP_H
