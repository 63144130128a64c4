//===- Facts.h - What one translation unit says -----------------*- C++ -*-===//
//
// The output of extraction and the input of every later stage. A unit is a few
// flat tables of plain data that refer to each other by index, so it holds no
// AST pointers and can be stored and mapped back as it is.
//
// Memory is a tree of places. A scalar (number, enum, pointer) travels in a
// register. An object of class or array type always lives in a place and
// travels as its address. A reference is a pointer. Base classes have no place
// of their own, so casts within a hierarchy change nothing.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_FACTS_FACTS_H
#define POOLTIDY_FACTS_FACTS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <memory>

namespace pooltidy::facts {

/// An index into one of a unit's tables. Entry 0 of Strings, Types, Fields,
/// Callees and Globals is empty and stands for "none", as does register 0.
using Index = uint32_t;

/// A run of entries in one of a unit's tables.
struct Range {
  Index Begin = 0;
  Index Size = 0;

  template <class T> llvm::ArrayRef<T> of(llvm::ArrayRef<T> Table) const {
    return Table.slice(Begin, Size);
  }
};

/// Where a macro was expanded, or the plain position. File 0 is nowhere.
struct Location {
  Index File = 0; ///< String: an absolute path with no dots.
  uint32_t Line = 0;
  uint32_t Column = 0;
};

enum class TypeKind : uint32_t { Scalar, Pointer, Array, Record, Closure };

/// A type without qualifiers. A reference field or variable is a Pointer.
struct Type {
  enum Flag : uint32_t {
    /// The members below are filled in. A type that is only pointed to, or is
    /// only a template argument, may have just its key and name.
    Complete = 1 << 0,
    /// Belongs to a sealed library: no fields, special members or methods are
    /// listed, only bases and template arguments.
    Sealed = 1 << 1,
    TrivialDestructor = 1 << 2,
    TrivialCopy = 1 << 3,
    /// A pointer to a function or to a member function.
    FunctionPointer = 1 << 4,
    Abstract = 1 << 5,
  };

  /// String: equal in two units exactly when the types are the same.
  Index Key = 0;
  /// String: the qualified name without template arguments, inline and
  /// anonymous namespaces, such as "std::vector". Enums and "bool" have one
  /// too.
  Index Name = 0;
  TypeKind Kind = TypeKind::Scalar;
  uint32_t Flags = 0;
  Index Element = 0; ///< Type: what a pointer points to or an array holds.
  /// An array's length, or a template's first integer argument.
  uint32_t Count = 0;
  Range Arguments; ///< Lists, of Types: template arguments that are types.
  Range Bases;     ///< Lists, of Types: the direct bases.
  Range Fields;    ///< Lists, of Fields: own fields or captures, in order.
  /// Callees, for user-provided members only. Where one is absent the solver
  /// works member by member. A destructor's body is only what the user wrote:
  /// the solver destroys the fields and bases after it.
  Index Destructor = 0, CopyConstructor = 0, MoveConstructor = 0;
  Index CopyAssignment = 0, MoveAssignment = 0;
  /// Lists, of Callees: each operator(), or each instantiation of it.
  Range CallOperators;
  /// Lists, of pairs of Callees: (a virtual method, what it runs for this
  /// type). There is a pair for each virtual method that this type declares,
  /// with itself and all it overrides; and for what walks a view, with itself.
  Range Overrides;
};

struct Field {
  /// String: the Name of the declaring type; none if that is sealed. A field
  /// is identified by its owner and its name.
  Index Owner = 0;
  Index Name = 0; ///< String. A capture has its variable's name, or "this".
  Index Type = 0;
  Location Loc;
  /// What a constant member initialiser sets it to; negative if none does.
  int32_t Default = -1;
};

enum class Passing : uint32_t {
  None,           ///< A void result.
  Value,          ///< A scalar, in a register.
  Object,         ///< A class by value: a place that the caller owns.
  Reference,      ///< An address.
  ConstReference, ///< An address.
  RValueReference ///< An address.
};

struct Parameter {
  Index Type = 0; ///< For a reference, the type referred to.
  Passing How = Passing::None;
};

/// A function that the unit calls, names or defines.
struct Callee {
  enum Flag : uint32_t {
    Method = 1 << 0, ///< Takes an object; constructors and destructors too.
    Constructor = 1 << 1,
    Destructor = 1 << 2,
    Const = 1 << 3,
    Virtual = 1 << 4,
    NoReturn = 1 << 5,
    /// In a sealed library, or a builtin: its body is never extracted.
    Sealed = 1 << 6,
    /// First declared in a system header, or in a library that has models.
    System = 1 << 7,
    /// Can only be named from this unit.
    Internal = 1 << 8,
    /// Inline, implicit or an instantiation: many units may define it.
    Inline = 1 << 9,
    Private = 1 << 10,
    /// Made by the extractor and never shown to the user.
    Synthetic = 1 << 11,
    /// Part of this unit's body for it was nested too deeply to extract.
    Abridged = 1 << 12,
  };

  /// String: the mangled name, made unique to the unit if Internal. Every
  /// variant of a constructor or destructor has one key. None if Sealed.
  Index Key = 0;
  /// String: spelled as Type::Name is: "std::vector::push_back",
  /// "std::thread::thread", "std::function::operator()". Every conversion
  /// function is "operator bool" or, to any other type, "operator T".
  Index Name = 0;
  uint32_t Flags = 0;
  Index Class = 0; ///< Type: the class that it is a member of.
  Parameter Result;
  Range Parameters;
  /// For a sealed function that forwards its last arguments to a constructor
  /// (make_shared, emplace_back, make_optional, optional::emplace): a synthetic
  /// constructor whose Class is the type made and whose parameters are those
  /// last arguments. It runs the initialisation that Clang chose, with its
  /// conversions and default arguments.
  Index Forwarded = 0;
};

/// A variable of static or thread storage duration, at any scope.
struct Global {
  enum Flag : uint32_t {
    ThreadLocal = 1 << 0,
    Defined = 1 << 1, ///< This unit defines it, so it starts as zero.
    Const = 1 << 2,
    Internal = 1 << 3,
    System = 1 << 4,
  };

  Index Key = 0;  ///< String: as for a Callee.
  Index Name = 0; ///< String: spelled as Type::Name is; bare if local.
  Index Type = 0;
  uint32_t Flags = 0;
  /// Callee: a synthetic function of no arguments that initialises it. A local
  /// static with a dynamic initialiser has none; see Op::Once.
  Index Initialiser = 0;
  Location Loc;
};

struct Operand {
  enum Kind : uint32_t {
    None,
    Register,
    Integer,  ///< Saturated to 32 bits. Also bool, enum and the null pointer.
    String,   ///< A string literal.
    Local,    ///< The address of a local, counted from the function's first.
    Global,   ///< The address of a Global.
    Function, ///< A pointer to a Callee, member or not.
  };

  Kind What = None;
  int32_t Value = 0;
};

/// In the comments, a, b and c are the operands and [..] a child Block. The
/// result, if there is one, goes to Instruction::Result.
enum class Op : uint8_t {
  Copy,   ///< a. A register may be assigned more than once.
  Opaque, ///< An unknown value computed from all the operands.
  Not,    ///< !a
  Add,    ///< a + b, and so on. Pointer arithmetic is Element instead.
  Subtract,
  Multiply,
  Divide,
  Remainder,
  Equal,
  Less,
  LessEqual,

  Load,  ///< *a
  Store, ///< *a = b. Flag Initialise if it is the place's first value.
  /// *a = *a (Subject) b, where Subject is Add, Subtract, Multiply, Divide,
  /// Remainder or Opaque. Gives the new value, or the old with flag Postfix.
  Update,
  Field, ///< &a->(Field Subject)
  /// &a[b]. An array decays to its own address, so a may be either an array or
  /// a pointer to an element. Also a + b for pointers.
  Element,
  /// Adds the element at constant position b to the array at a, of Type
  /// Subject, and gives its address, for an initialiser to fill. A
  /// std::initializer_list holds the address of such an array, by a Store.
  ListElement,
  /// An uninitialised heap object of Type Subject; with a, an array of that
  /// many of them.
  New,
  Zero, ///< Zero-initialises the object at a, of Type Subject.
  /// Copies the object of Type Subject at b to a: any copy or move constructor
  /// or assignment that is not user-provided, and those of sealed types. Flags
  /// Move and Assign.
  CopyObject,
  /// Destroys the object at a, of static Type Subject: delete, or an explicit
  /// destructor call.
  Destroy,
  /// Destroys the object at a, of Type Subject, however the innermost Scope is
  /// left; with flag OnThrow, only when an exception leaves it (members and
  /// bases in a constructor). Loc is where it is destroyed.
  Cleanup,

  /// Calls Callee Subject. a is the place for a result of class type, b the
  /// object (the place to build, for a constructor), and the arguments follow,
  /// default ones included. Flag Virtual.
  Call,
  /// As Call, with one more operand at the end: the pointer to call.
  CallPointer,

  Block, ///< Runs its children.
  Scope, ///< Runs its children, then their cleanups.
  If,    ///< if (a) [then] else [otherwise]
  /// [test] [body] [step]: runs test, and leaves unless register a is true (a
  /// is None for "always"). With flag BodyFirst the test comes last. Break and
  /// continue are Gotos: to a Label after the loop, and at the end of body.
  Loop,
  /// [body], with Result the address of each element in turn of the array or
  /// sealed container at a, of Type Subject. Also fills an array that has no
  /// list. A range of any other class is spelled out as a Loop.
  ForEach,
  /// Jumps to the Label of the same Subject, which is a later sibling of this
  /// instruction or of an ancestor. A switch is a run of Ifs with Gotos.
  Goto,
  Label,
  Return, ///< With a, for a scalar or a reference.
  /// Throws Type Subject, computed from the operands. None: rethrows.
  Throw,
  Try, ///< [body], then a Catch for each handler.
  /// Runs its children for Type Subject (none: anything), with Result the
  /// address of the exception.
  Catch,
  /// Runs its children the first time only: they initialise the local static
  /// or thread-local at a.
  Once,
  /// Notes where the coroutine whose promise is at a goes on, runs its
  /// children, and returns to the caller or resumer with nothing destroyed.
  Suspend,
  /// Goes on with the coroutine whose promise is at a. With no operand, marks
  /// where a coroutine begins.
  Resume,
  /// In models only: performs Primitive Subject, with an optional [body].
  Primitive,
};

/// What Instruction::Subject is an index of.
enum class SubjectKind { Number, Operation, Type, Field, Callee };

constexpr SubjectKind subjectKind(Op Code) {
  switch (Code) {
  case Op::Update:
    return SubjectKind::Operation;
  case Op::Field:
    return SubjectKind::Field;
  case Op::Call:
  case Op::CallPointer:
    return SubjectKind::Callee;
  case Op::ListElement:
  case Op::New:
  case Op::Zero:
  case Op::CopyObject:
  case Op::Destroy:
  case Op::Cleanup:
  case Op::ForEach:
  case Op::Throw:
  case Op::Catch:
    return SubjectKind::Type;
  default:
    return SubjectKind::Number;
  }
}

/// Instructions are stored in pre-order: children follow their parent.
struct Instruction {
  enum Flag : uint8_t {
    Initialise = 1 << 0,
    Postfix = 1 << 1,
    Move = 1 << 2,
    Assign = 1 << 3,
    OnThrow = 1 << 4,
    Virtual = 1 << 5,
    BodyFirst = 1 << 6,
    Unsigned = 1 << 7,
  };

  Op Code = Op::Block;
  uint8_t Flags = 0;
  uint16_t Reserved = 0;
  Index Result = 0; ///< Register.
  Index Subject = 0;
  uint32_t Size = 1; ///< Instructions in this subtree, itself included.
  Range Operands;
  Location Loc; ///< For a member call, that of the member's name.
};

/// A variable or a temporary.
struct Local {
  Index Name = 0; ///< String; none for a temporary.
  Index Type = 0;
  Location Loc;
};

/// A body. On entry the registers below hold what the call passed.
struct Function {
  static constexpr Index ResultPlace = 1, This = 2, FirstArgument = 3;

  Index Callee = 0;
  uint32_t Registers = 0; ///< One more than the highest that it uses.
  Range Locals;
  Range Instructions; ///< One Scope.
  Location Loc;
};

/// A use of a macro from <pooltidy/annotations.h>.
struct Annotation {
  enum Target : uint32_t { OnField, OnGlobal, OnLocal, OnFunction, OnOther };

  Index Name = 0; ///< String: "threads" for "pooltidy.threads".
  Target On = OnOther;
  Index Subject = 0; ///< A Field, a Global, an entry of Locals or a Callee.
  /// Operands: an Integer, or None for what is not a whole number.
  Range Arguments;
  Location Loc;
};

/// A call that a macro makes, if the macro's file has a NOLINT comment.
struct MacroCall {
  Location Loc;     ///< That of the instruction.
  Location Spelled; ///< In the definition of the macro.
};

/// The facts of one translation unit.
struct Unit {
  Index MainFile = 0; ///< String.
  llvm::ArrayRef<char> Text;
  llvm::ArrayRef<Range> Strings; ///< Runs of Text.
  llvm::ArrayRef<Index> Lists;
  llvm::ArrayRef<Type> Types;
  llvm::ArrayRef<Field> Fields;
  llvm::ArrayRef<Parameter> Parameters;
  llvm::ArrayRef<Callee> Callees;
  llvm::ArrayRef<Global> Globals;
  llvm::ArrayRef<Operand> Operands;
  llvm::ArrayRef<Instruction> Instructions;
  llvm::ArrayRef<Local> Locals;
  llvm::ArrayRef<Function> Functions;
  llvm::ArrayRef<Annotation> Annotations;
  llvm::ArrayRef<MacroCall> MacroCalls;
  /// Keeps the tables alive.
  std::shared_ptr<const void> Storage;

  llvm::StringRef string(Index String) const {
    return {Text.data() + Strings[String].Begin, Strings[String].Size};
  }
};

} // namespace pooltidy::facts

#endif // POOLTIDY_FACTS_FACTS_H
