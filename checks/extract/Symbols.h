//===- Symbols.h - The tables that bodies refer to --------------*- C++ -*-===//
//
// Gives each type, field, function and global its entry in the unit, and keeps
// the list of bodies that those entries call for.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_EXTRACT_SYMBOLS_H
#define POOLTIDY_EXTRACT_SYMBOLS_H

#include "extract/Extract.h"
#include "extract/Forwarding.h"
#include "extract/Names.h"
#include <deque>
#include <variant>

namespace pooltidy::extraction {

using facts::Index;

/// Whether values of this type live in a place rather than in a register.
inline bool isObject(clang::QualType T) {
  return T->isRecordType() || T->isArrayType();
}

inline uint32_t flag(bool IsSet, uint32_t Flag) { return IsSet ? Flag : 0; }

facts::Operand integer(const llvm::APSInt &Value);

/// Whether a variable is set when control first passes its declaration.
bool isInitialisedOnFirstPass(const clang::VarDecl *Variable);

/// What each thread of an OpenMP team runs.
struct Region {
  const clang::Stmt *Body;
  clang::SourceLocation Loc;
  /// Each variable that it names, null for `this`, and the field that points to
  /// it.
  std::vector<std::pair<const clang::ValueDecl *, Index>> Captures;
};

/// A call operator whose first parameter is its object counts as a method, so
/// that a library can call it as it does any other.
inline bool takesObjectFirst(const clang::FunctionDecl *Function) {
  return Function->hasCXXExplicitFunctionObjectParameter() &&
         Function->getOverloadedOperator() == clang::OO_Call;
}

/// Whether a library may call \p Method, by its name, to walk through a view.
bool walksView(const clang::CXXMethodDecl *Method);
/// Whether a member of a class of the program's own has an initialiser.
bool initialisesObject(const clang::CXXRecordDecl *Class);

/// A body that is still to be lowered: that of a function, of a global's
/// initialiser, of a forwarded construction or of a region.
struct PendingBody {
  Index Callee;
  std::variant<const clang::FunctionDecl *, const clang::VarDecl *,
               Construction, Region>
      Source;
};

class Symbols : public Names {
public:
  Symbols(clang::ASTContext &Context, facts::UnitBuilder &Unit,
          const Precompiled &Shared)
      : Names(Context, Unit), Context(Context), Unit(Unit), Shared(Shared) {}

  /// False for what only a shared precompiled header has brought in.
  bool isIncluded(const clang::Decl *D) const {
    return !Shared.IsIncluded || Shared.IsIncluded(D->getLocation());
  }

  /// An entry that may have only its key and name.
  Index type(clang::QualType T);
  /// An entry that will be Complete, if the type is.
  Index completeType(clang::QualType T);
  Index field(const clang::FieldDecl *Field);
  Index callee(const clang::FunctionDecl *Function);
  /// A free function with the body of a lambda's call operator.
  Index invoker(const clang::FunctionDecl *CallOperator);
  Index global(const clang::VarDecl *Variable);
  void annotate(const clang::Decl *D, facts::Annotation::Target On,
                Index Subject);

  // LowerOpenMP.cpp.
  /// A modelled function that takes a closure, if any, and then numbers.
  Index directive(llvm::StringRef Name, Index Closure, unsigned Numbers);
  /// The type of a closure that runs a region of the function \p Within.
  Index closureOf(Region Lowered, Index Within);

  /// Finishes the entries made so far, and gives a body that they need.
  std::optional<PendingBody> nextBody();

  clang::ASTContext &Context;
  facts::UnitBuilder &Unit;

private:
  // Types and fields: Types.cpp.
  Index addType(llvm::StringRef Key, facts::Type Entry);
  void fillRecord(Index Type, const clang::RecordDecl *Record);
  void addTemplateArguments(llvm::ArrayRef<clang::TemplateArgument> Arguments,
                            facts::Type &Entry, std::vector<Index> &Listed);
  void addCallOperators(const clang::CXXRecordDecl *Class,
                        std::vector<Index> &Listed);
  void addMethods(const clang::CXXRecordDecl *Class, facts::Type &Entry);

  // Functions and globals: Symbols.cpp.
  facts::Parameter parameter(clang::QualType T, bool OfSealed);
  facts::Range parameters(llvm::ArrayRef<clang::ParmVarDecl *> Declared,
                          bool OfSealed);
  const clang::FunctionDecl *bodyOf(const clang::FunctionDecl *Function) const;
  Index addCallee(const facts::Callee &Entry);
  Index forwarded(const clang::FunctionDecl *Function);
  Index initialiser(const clang::VarDecl *Variable, const facts::Global &Of);

  const Precompiled &Shared;
  llvm::DenseMap<const clang::Type *, Index> Types;
  llvm::DenseMap<Index, Index> TypesByKey;
  /// Fields, callees and globals, by canonical declaration.
  llvm::DenseMap<const clang::Decl *, Index> Entries;
  /// Invokers and forwarded constructions, by the function that they copy.
  llvm::DenseMap<const clang::Decl *, Index> Synthetic;
  /// How many regions each function has had.
  llvm::DenseMap<Index, unsigned> Regions;
  std::deque<std::pair<Index, const clang::RecordDecl *>> PendingRecords;
  std::deque<PendingBody> PendingBodies;
};

} // namespace pooltidy::extraction

#endif // POOLTIDY_EXTRACT_SYMBOLS_H
