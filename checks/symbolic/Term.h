//===- Term.h - Symbolic values ---------------------------------*- C++ -*-===//
//
// What the solver knows about a number or a pointer. Terms are shared, so equal
// terms are equal pointers, and arithmetic is kept as a sum of products, so n +
// 1 - n is 1 whatever n is. Where paths meet, a Select remembers which path
// gave which value.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_SYMBOLIC_TERM_H
#define POOLTIDY_SYMBOLIC_TERM_H

#include "link/Program.h"
#include "symbolic/Interner.h"
#include "llvm/ADT/PointerUnion.h"
#include <array>

namespace pooltidy {
struct Cell;
struct Context;
struct Path;
} // namespace pooltidy

// Terms refer to cells and contexts, which in turn hold terms.
template <>
struct llvm::PointerLikeTypeTraits<pooltidy::Cell *>
    : PointerLikeTypeTraits<void *> {
  static pooltidy::Cell *getFromVoidPointer(void *Raw) {
    return static_cast<pooltidy::Cell *>(Raw);
  }
};
template <>
struct llvm::PointerLikeTypeTraits<pooltidy::Context *>
    : PointerLikeTypeTraits<void *> {
  static pooltidy::Context *getFromVoidPointer(void *Raw) {
    return static_cast<pooltidy::Context *>(Raw);
  }
};

namespace pooltidy {

struct Node;
using Term = const Node *;
/// What a term is about.
using Topic = llvm::PointerUnion<Cell *, const Context *, Function *,
                                 const llvm::StringMapEntry<Term> *>;

Key keyOf(Topic Subject);

/// Numbers saturate here, so that arithmetic on two of them cannot overflow.
constexpr int64_t LargestNumber = INT32_MAX;

struct Node {
  enum Kind : uint8_t {
    Integer,
    String,   ///< Subject is the interned text.
    Address,  ///< Subject is a Cell.
    Function, ///< Subject is a Function.

    /// Nothing is known. Subject is the Context that made it, and an operand
    /// is the value that it may have replaced.
    Unknown,
    Cores,    ///< hardware_concurrency(), which is at least 1.
    External, ///< Chosen by code that is not in the program.
    Derived,  ///< Some function of the operands.
    Appended, ///< The first operand with more data added.
    /// One read of the Cell Subject, which other threads change. The operands
    /// are this thread's own view, every possible value, and a lower bound.
    Shared,
    /// The value in any iteration of the loop Subject. The operands are the
    /// value on entry and, for a pointer, a later one.
    Carried,
    /// What the thread-local Cell Subject held when the activation with that
    /// Number began. The operand is its initial value.
    Inherited,

    Sum,    ///< Number plus the operands, each an atom or Scaled.
    Scaled, ///< Number times the operand.
    Product,
    Quotient,
    IsZero,
    IsNegative,
    Not,
    And,
    Select, ///< If the first operand, the second, else the third.
    Choice, ///< Any one of the operands.
    List,   ///< A container's elements in order, each an Address or a Repeat.
    Repeat, ///< As many as the first operand of elements like the second.
  };

  /// What tells a symbol from others of its kind and subject.
  enum Aspect : uint8_t {
    Fresh, ///< It equals no other.
    Contents,
    Repeats,
    Callers,
    Threads,
    Unbounded,
    Chosen,
    Dropped,
    Overwritten, ///< Number is the time.
    Computed,    ///< The same for the same operands.
    Remainder,
    InCell,     ///< A Carried value; Number is the cell's.
    InRegister, ///< Likewise, the register's.
    AnotherTurn,
    Stale,     ///< An Inherited value that an earlier task may have changed.
    Untouched, ///< One that is still the initial value.
  };

  /// What occurs somewhere in a term.
  enum Trait : uint8_t {
    HasAddress = 1 << 0,
    HasCondition = 1 << 1,
    HasShared = 1 << 2,
    HasCarried = 1 << 3,
    HasInherited = 1 << 4,
    HasExternal = 1 << 5,
    HasUnknown = 1 << 6,
    HasCores = 1 << 7,
  };

  Kind What = Integer;
  Aspect Which = Fresh;
  uint8_t Traits = 0;

  /// For an Unknown: it is looked up by a key, and the operand is its default.
  bool IsSetting = false;
  /// For a Carried or an Inherited symbol: it is no less than its operand.
  mutable bool OnlyRises = false;
  /// How many paths have a step about it, up to 255.
  mutable uint8_t TimesAssumed = 0;
  uint16_t Size = 1;   ///< As a tree.
  uint16_t Weight = 1; ///< The same, with what its symbols stand for.
  uint32_t Id = 0;     ///< In order of creation.

  /// No path assumes anything about it at a lesser depth.
  mutable uint32_t FirstAssumed = UINT32_MAX;
  mutable const Path *LastAssumed = nullptr;
  int64_t Number = 0;
  Topic Subject = nullptr;
  llvm::ArrayRef<Term> Operands;
  /// For a condition, its negation. For a sum of several atoms that is tested,
  /// the same without its constant.
  mutable Term Counterpart = nullptr;
  mutable Term Pointees = nullptr; ///< What Terms::pointees found.
  /// For the Interner: the terms that this is the newest part of.
  mutable Term Users = nullptr, NextNearby = nullptr;

  bool is(Kind Wanted) const { return What == Wanted; }
  bool is(Aspect Wanted) const { return Which == Wanted; }
  bool has(unsigned Wanted) const { return Traits & Wanted; }
  bool isAnyOf(auto... Wanted) const {
    return ((1U << Wanted) | ...) >> What & 1;
  }
  bool isSymbol() const {
    return isAnyOf(Unknown, Cores, External, Derived, Appended, Shared, Carried,
                   Inherited);
  }
  bool isCondition() const { return isAnyOf(IsZero, IsNegative, Not, And); }
  bool isConstant() const {
    return isAnyOf(Integer, String, Address, Function);
  }
  bool equals(int64_t Value) const { return is(Integer) && Number == Value; }
  Term operator[](unsigned Position) const { return Operands[Position]; }
  llvm::StringRef text() const {
    return llvm::cast<const llvm::StringMapEntry<Term> *>(Subject)->getKey();
  }
  Cell *cell() const { return llvm::cast<Cell *>(Subject); }
  pooltidy::Function *function() const {
    return llvm::cast<pooltidy::Function *>(Subject);
  }
  /// None unless the subject is a context.
  const Context *context() const {
    return llvm::dyn_cast_if_present<const Context *>(Subject);
  }
};

inline bool byId(Term Left, Term Right) { return Left->Id < Right->Id; }

/// A term as a constant plus multiples of atoms.
struct Linear {
  int64_t Constant = 0;
  llvm::SmallVector<std::pair<Term, int64_t>, 4> Parts;

  Linear() = default;
  explicit Linear(Term Whole) { add(Whole, 1); }
  void add(Term Added, int64_t Times);
  int64_t coefficient(Term Atom) const;
};

/// Makes terms, each in its simplest form.
class Terms {
public:
  Terms();

  Term integer(int64_t Value);
  Term string(llvm::StringRef Text);
  Term function(Function *Code);
  Term address(Cell *Place);
  /// The one symbol with these parts.
  Term symbol(Node::Kind What, Topic Subject, Node::Aspect Which,
              llvm::ArrayRef<Term> Operands = {}, int64_t Number = 0);
  Term unknownOf(Topic Subject, Node::Aspect Which) {
    return symbol(Node::Unknown, Subject, Which);
  }
  /// What unseen code put in \p Place at \p Time. A number keeps \p Old as its
  /// default; a pointer no longer leads there.
  Term overwritten(Cell &Place, uint32_t Time, Term Old = nullptr) {
    return symbol(Node::Unknown, &Place, Node::Overwritten,
                  llvm::ArrayRef(&Old, Old && !Old->has(Node::HasAddress)),
                  Time);
  }
  /// A symbol that equals no other.
  Term fresh(Node::Kind What, Topic Subject = nullptr,
             llvm::ArrayRef<Term> Operands = {});
  Term unknown() { return fresh(Node::Unknown); }
  Term setting(Topic Subject, Term Default);

  Term sum(const Linear &Form);
  Term add(Term Left, Term Right, int64_t Times = 1);
  Term subtract(Term Left, Term Right) { return add(Left, Right, -1); }
  Term multiply(Term Left, Term Right);
  Term divide(Term Left, Term Right);
  Term min(Term Left, Term Right);
  Term max(Term Left, Term Right);

  Term equal(Term Left, Term Right);
  Term less(Term Left, Term Right);
  /// 1 if \p Value is not zero, else 0.
  Term truth(Term Value);
  Term negate(Term Value);
  Term both(Term Left, Term Right);
  Term either(Term Left, Term Right);
  Term select(Term Condition, Term Then, Term Otherwise);
  Term choice(llvm::ArrayRef<Term> Alternatives);
  Term list(llvm::ArrayRef<Term> Items);
  Term repeat(Term Count, Term Item);

  /// Rebuilds \p Whole, replacing each part for which \p Replace gives a term.
  /// Only parts with one of \p Traits are offered, and symbols are not opened.
  Term rewrite(Term Whole, uint8_t Traits,
               llvm::function_ref<Term(Term)> Replace);
  /// The constants that a pointer can be, however it was reached, and at most
  /// one symbol for anything else.
  Term pointees(Term Pointer);
  /// What \p Whole is if no other thread interferes.
  Term ownView(Term Whole);
  /// What \p Whole is in the first iteration of \p Loop, or of every loop.
  Term onEntry(Term Whole, const Context *Loop = nullptr);
  /// Fills in each inherited value that no task disturbs.
  Term settle(Term Known);

  uint32_t count() const { return Count; }

  Term Zero = nullptr, One = nullptr, Cores = nullptr;
  /// Stands for the alternatives or the items that were too many to keep.
  Term Overflow = nullptr;

private:
  Term allocate(Node Shape);
  Term intern(const Node &Shape);
  Term make(Node::Kind What, llvm::ArrayRef<Term> Operands, int64_t Number = 0);
  Term compare(Node::Kind What, Term Value);
  Term compareToConstant(Term Value, Term Constant);
  Term mergeLists(Term Condition, Term Then, Term Otherwise);
  Term blur(Term TooLarge);
  llvm::SmallVector<Term, 4> lightened(llvm::ArrayRef<Term> Operands);

  llvm::BumpPtrAllocator Arena;
  Interner<const Node> Known;
  llvm::StringMap<Term> Strings;
  std::array<Term, 16> Small{}; ///< The integers from -2 on.
  uint32_t Count = 0;
};

/// Calls \p Visit on each symbol that \p Whole is built from.
void forEachSymbol(Term Whole, llvm::function_ref<void(Term)> Visit);

/// Whether \p Whole reads a shared cell that \p Matches.
inline bool readsShared(Term Whole, llvm::function_ref<bool(Cell &)> Matches) {
  bool Found = false;
  forEachSymbol(Whole, [&](Term Read) {
    Found |= Read->is(Node::Shared) && Matches(*Read->cell());
  });
  return Found;
}

/// Calls \p Visit on each value that a Select or a Choice can have.
void forEachAlternative(Term Whole, llvm::function_ref<void(Term)> Visit);

/// Whether \p Whole can have a value that \p Matches.
inline bool canBe(Term Whole, llvm::function_ref<bool(Term)> Matches) {
  bool Found = false;
  forEachAlternative(Whole, [&](Term Case) { Found |= Matches(Case); });
  return Found;
}

/// \p Fact without the negation around it, if it has one.
inline Term withoutNot(Term Fact) {
  return Fact->is(Node::Not) ? (*Fact)[0] : Fact;
}

/// The element that an entry of a List stands for, once or many times.
inline Term elementOf(Term Item) {
  return Item->is(Node::Repeat) ? (*Item)[1] : Item;
}

/// The entries of a List; anything else that is not null is its only entry.
llvm::SmallVector<Term, 4> itemsOf(Term List);

} // namespace pooltidy

#endif // POOLTIDY_SYMBOLIC_TERM_H
