//===- Program.h - The units of a program, joined by name -------*- C++ -*-===//
//
// Gives each function, type, field and variable one identity across units, and
// attaches the models. Names are resolved when first asked for, because the
// solver visits a small part of a large program.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_LINK_PROGRAM_H
#define POOLTIDY_LINK_PROGRAM_H

#include "Analysis.h"
#include "models/Catalogue.h"
#include "llvm/ADT/CachedHashString.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include <deque>

namespace pooltidy {

class Module;
class Program;
struct Type;

/// A field's identity. Those of sealed types and of models have no owner.
struct FieldName {
  llvm::StringRef Owner, Name;
};

struct Field {
  const FieldName *Id;
  Type *Holds;
  int32_t Default;
};

struct Parameter {
  Type *Of;
  facts::Passing How;
};

struct Function {
  Module *Home = nullptr;
  const facts::Callee *Declared = nullptr;
  const facts::Function *Body = nullptr;
  llvm::StringRef Name;
  /// What runs in its place.
  Function *Model = nullptr;
  bool IsModel = false;
  /// Several units define it and none is clearly the one meant.
  bool IsAmbiguous = false;
  /// By the main of another program.
  bool IsCalledElsewhere = false;
  /// Filled in when first asked for.
  mutable llvm::SmallVector<Parameter, 0> Parameters = {};
  mutable std::optional<bool> IsGeneric = std::nullopt;

  bool is(uint32_t Flags) const { return Declared->Flags & Flags; }
  llvm::ArrayRef<facts::Instruction> instructions() const;
  llvm::ArrayRef<Parameter> parameters() const;
  Parameter result() const;
  Type *owner() const;
  bool takesCallable() const;
  /// Whether it takes a callable, or is written inside a function that does, or
  /// belongs to a template over one.
  bool isGeneric() const;
  /// Whether it is the program's own, and defined in no file that is in view.
  bool isMissing() const {
    return !Body && !Model &&
           !is(facts::Callee::Sealed | facts::Callee::System);
  }
};

struct Type {
  Module *Home = nullptr;
  const facts::Type *Facts = nullptr;
  llvm::StringRef Name;
  /// Models of its special members.
  Function *CopyModel = nullptr, *MoveModel = nullptr, *DestroyModel = nullptr;
  /// A built-in array, or a library's that is modelled as one.
  bool IsArray = false;
  /// It stands for another object, as std::reference_wrapper does.
  bool IsReference = false;
  bool IsCallable = false;

  bool is(facts::TypeKind Kind) const { return Facts->Kind == Kind; }
  bool has(uint32_t Flags) const { return Facts->Flags & Flags; }
  bool isScalar() const {
    return is(facts::TypeKind::Scalar) || is(facts::TypeKind::Pointer);
  }
  /// What it points to or holds: for a template, its first argument.
  Type *element() const;
  llvm::SmallVector<Type *, 2> arguments() const;
  llvm::SmallVector<Type *, 2> bases() const;
  llvm::SmallVector<Field, 8> fields() const;
  llvm::SmallVector<Function *, 2> callOperators() const;
  Function *member(facts::Index facts::Type::*Which) const;
  bool derivesFrom(llvm::StringRef BaseName) const;
  /// As derivesFrom, for a pattern of the kind that models use.
  bool matches(llvm::StringRef Pattern) const;
  /// What runs for the first virtual method that \p Matches.
  Function *overrider(llvm::function_ref<bool(Function &)> Matches) const;
};

inline bool isCallable(const Type *Of) { return Of && Of->IsCallable; }

/// Whether it is a pointer, built in or a library's.
inline bool isPointer(const Type *Of) {
  return Of && (Of->is(facts::TypeKind::Pointer) ||
                (Of->has(facts::Type::Sealed) && Of->Name.ends_with("_ptr")));
}

struct Global {
  Module *Home = nullptr;
  const facts::Global *Facts = nullptr;
  llvm::StringRef Name;

  bool is(uint32_t Flags) const { return Facts->Flags & Flags; }
};

/// One unit, and what its indices mean in the program.
class Module {
public:
  Module(Program &Whole, facts::Unit Facts, llvm::StringRef ObjectDirectory);

  Function *function(facts::Index Callee);
  Type *type(facts::Index Entry);
  Field field(facts::Index Entry);
  Global *global(facts::Index Entry);
  Position position(facts::Location Loc) const;

  const facts::Unit Facts;

private:
  friend class Program;
  friend struct Function;
  friend struct Type;

  llvm::CachedHashStringRef key(facts::Index String) const {
    return llvm::CachedHashStringRef(Facts.string(String));
  }

  Program &Whole;
  llvm::StringRef ObjectDirectory;
  std::vector<const facts::Function *> Bodies;
  std::vector<Function *> Functions;
  std::vector<Type *> Types;
  std::vector<Field> Fields;
  std::vector<Global *> Globals;
};

class Program {
public:
  static llvm::Expected<std::unique_ptr<Program>>
  link(llvm::ArrayRef<Input> Inputs, llvm::ArrayRef<models::Model> OwnModels);

  llvm::ArrayRef<Module *> modules() const { return Sources; }
  /// Every function that has a body, once, in the order of the inputs.
  llvm::ArrayRef<Function *> definitions() const { return Definitions; }
  const FieldName *fieldName(llvm::StringRef Owner, llvm::StringRef Name);
  /// The model of \p Member of \p Class, or the class's default one.
  Function *findModel(llvm::StringRef Class, llvm::StringRef Member);

  /// A text's identity.
  const char *intern(llvm::StringRef Text) {
    return Texts.insert(Text).first->getKeyData();
  }

private:
  friend class Module;
  friend struct Function;
  friend struct Type;

  /// One of the things that a key names. Definitions from the same line are
  /// one thing; others belong to different programs.
  template <class T> struct Definition {
    Module *Home;
    facts::Index Entry;
    facts::Location Loc;
    T *Made = nullptr;
  };
  template <class T>
  using SymbolTable = llvm::DenseMap<llvm::CachedHashStringRef,
                                     llvm::SmallVector<Definition<T>, 1>>;

  void add(Module &Added);
  Function *makeFunction(Module &Home, facts::Index Callee);
  Type *makeType(Module &Home, facts::Index Entry);
  Function *compile(const models::Model *Text);
  Function *chooseModel(const Function &Called);
  bool isWithinGenericCode(const Function &Code);
  bool builds(llvm::StringRef Library);

  std::deque<Module> Modules;
  std::vector<Module *> Sources;
  std::vector<Function *> Definitions;
  std::deque<Function> AllFunctions;
  std::deque<Type> AllTypes;
  std::deque<Global> AllGlobals;
  SymbolTable<Function> FunctionTable;
  SymbolTable<Type> TypeTable;
  SymbolTable<Global> GlobalTable;
  std::deque<FieldName> AllFieldNames;
  llvm::DenseMap<std::pair<llvm::StringRef, llvm::StringRef>, FieldName *>
      FieldNames;
  models::Catalogue OwnModels;
  llvm::DenseMap<std::pair<llvm::StringRef, llvm::StringRef>, Function *>
      MemberModels;
  llvm::StringMap<models::NameTable<bool>> Patterns;
  llvm::StringMap<bool> BuiltLibraries;
  llvm::DenseMap<const models::Model *, Function *> CompiledModels;
  llvm::StringSet<> Texts;
  std::optional<llvm::DenseSet<llvm::StringRef>> GenericNames;
};

/// "b" for "a::b".
llvm::StringRef lastComponent(llvm::StringRef QualifiedName);

} // namespace pooltidy

#endif // POOLTIDY_LINK_PROGRAM_H
