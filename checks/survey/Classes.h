//===- Classes.h - The class hierarchy --------------------------*- C++ -*-===//
//
// Which class runs which method for a virtual call, and how an object of a
// class is made when the code that makes it is out of view.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_SURVEY_CLASSES_H
#define POOLTIDY_SURVEY_CLASSES_H

#include "link/Program.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace pooltidy {

/// A class that can have objects, and what it runs for some virtual method.
struct Implementation {
  Type *Class;
  Function *Method;
};

class Classes {
public:
  explicit Classes(Program &Whole);

  llvm::ArrayRef<Implementation> implementations(const Function &Virtual) const;
  /// The virtual methods that \p Class itself defines.
  static llvm::SmallVector<Function *, 4> ownMethods(const Type &Class);
  /// What any virtual call on a \p Base may run.
  llvm::SmallVector<Function *, 4> methodsBehind(const Type &Base) const;
  /// Whether \p Method overrides one that a system header declares.
  bool servesLibrary(const Function &Method) const {
    return LibraryHooks.contains(&Method);
  }
  llvm::ArrayRef<Type *> subclasses(const Type &Base) const;

  /// The constructor that says most about an object of unknown origin.
  Function *constructorOf(const Type &Class) const {
    return Constructors.lookup(&Class);
  }
  Function *defaultConstructorOf(const Type &Class) const {
    return DefaultConstructors.lookup(&Class);
  }

private:
  void addMethods(Type &Class, const Type &From,
                  llvm::SmallPtrSetImpl<const Function *> &Seen);
  void addConstructor(Function &Constructor);
  /// Each unit has a Function of its own for a sealed one.
  const Function *identityOf(const Function &Virtual) const;

  llvm::DenseMap<const Function *, llvm::SmallVector<Implementation, 2>>
      Implementations;
  llvm::DenseMap<const Type *, llvm::SmallVector<Type *, 2>> Subclasses;
  llvm::DenseSet<const Function *> LibraryHooks;
  llvm::DenseMap<const Type *, Function *> Constructors, DefaultConstructors;
  mutable llvm::StringMap<const Function *> SealedByName;
};

/// What a pointer, a smart pointer or a container of them leads to in the end.
Type *innermost(Type *Outer);

} // namespace pooltidy

#endif // POOLTIDY_SURVEY_CLASSES_H
