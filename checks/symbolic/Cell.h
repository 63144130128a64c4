//===- Cell.h - Places in memory --------------------------------*- C++ -*-===//
//
// An object is a tree of cells, one for each field that the program touches. A
// cell's value belongs to a State; here is what holds for it in every state.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_SYMBOLIC_CELL_H
#define POOLTIDY_SYMBOLIC_CELL_H

#include "symbolic/Context.h"

namespace pooltidy {

struct Activation;
struct Role;

struct Object {
  enum Storage : uint8_t {
    Automatic,
    Heap,
    Static,
    ThreadLocal,
    External, ///< Passed in by code outside the program.
    Opaque,   ///< Behind a pointer that could not be followed.
  };

  Storage Kind = Automatic;
  bool StartsAsZero = false;

  /// An element that stands for all those that a loop added.
  bool IsMany = false;
  /// It is taken to be of one class, in place of an object of unknown class.
  bool IsStandIn = false;
  /// The arguments that it holds, if it is a bound call.
  uint8_t Arity = 0;
  uint32_t Birth = 0;
  unsigned InitialisedInPass = 0;
  Context *Made = nullptr;
  std::pair<Key, Key> Identity;
  Cell *Top = nullptr;
  const Path *Assumed = nullptr;
  /// None if every thread starts out seeing the same.
  Activation *Maker = nullptr;
  /// The variable, or one that points here.
  llvm::StringRef Name;
  /// The cell that lent it that name, or how deep the call was that did.
  const Cell *NamedBy = nullptr;
  unsigned NamedAtDepth = 0;
  Global *Variable = nullptr;
  /// For an object that only a thread-local points to: that one.
  Object *Holder = nullptr;
  /// For an element: its container and, in a map, its key.
  Cell *Container = nullptr;
  Term Key = nullptr;
};

struct Cell {
  /// How a container is used.
  enum End : uint8_t {
    PushedFront = 1 << 0,
    PushedBack = 1 << 1,
    PoppedFront = 1 << 2,
    PoppedBack = 1 << 3,
    Emptied = 1 << 4,
    Consumed = PoppedFront | PoppedBack | Emptied,
  };

  uint32_t Id = 0;
  Cell *Parent = nullptr;
  Object *Root = nullptr;
  const FieldName *Field = nullptr;
  Type *Holds = nullptr;
  llvm::SmallVector<Cell *, 0> Children = {};
  Term Address = nullptr;
  /// The constructor call that built it.
  Context *Built = nullptr;
  /// For an array: its length and the type of its elements.
  Term Extent = nullptr;
  Type *ElementType = nullptr;

  /// Its value for a thread that has not seen it written.
  Value Initial = {};
  Value Setting = {};
  /// What observers have found it to be for, if anything.
  Role *Plays = nullptr;

  uint32_t ReadAt = 0, WrittenAt = 0;
  const Path *WrittenOn = nullptr;

  uint8_t Ends = 0;
  /// Stands for many elements of an array.
  bool IsSummary = false;
  bool IsCounter = false;
  /// The elements of a map or a set, which stay there after they are used.
  bool IsKeyed = false;

  /// What the running thread has added to its parent, a counter or a mutex.
  bool IsTally = false;

  /// Its address has been stored, so code can reach it without naming it.
  bool IsPointedTo = false;

  bool isThreadLocal() const { return Root->Kind == Object::ThreadLocal; }
  bool contains(const Cell *Inner) const {
    while (Inner && Inner != this)
      Inner = Inner->Parent;
    return Inner;
  }
  /// Whether \p Link leads from its object to \p Other, in any number of steps.
  template <class Member> bool leadsTo(const Object *Other, Member Link) const {
    return Root == Other ||
           (Root->*Link && (Root->*Link)->leadsTo(Other, Link));
  }
  /// What it is a part or an element of.
  Cell *holder() const { return Parent ? Parent : Root->Container; }
  /// Whether it is a field that the user declared.
  bool isNamedField() const { return Field && !Field->Owner.empty(); }
  /// Whether it is a number that the settings can name.
  bool isSettable() const {
    return Holds && Holds->is(facts::TypeKind::Scalar) &&
           (isNamedField() || (!Parent && Root->Variable));
  }
  bool isCapture() const {
    return Parent && Parent->Holds &&
           Parent->Holds->is(facts::TypeKind::Closure);
  }
  /// The variable that it is part of, or that alone points to its object.
  Cell &variable() const {
    return Root->Holder ? Root->Holder->Top->variable() : *Root->Top;
  }
  /// Whether it is the entry for one fixed key in a thread-local map.
  bool isKeyedSlot() const { return Field && Field->Owner == "[]"; }
  /// The name that the user knows it by; empty for a temporary.
  llvm::StringRef name() const {
    if (isNamedField())
      return Field->Name;
    return Parent ? Parent->name() : Root->Name;
  }
};

} // namespace pooltidy

#endif // POOLTIDY_SYMBOLIC_CELL_H
