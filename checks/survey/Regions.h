//===- Regions.h - Memory, as the survey divides it -------------*- C++ -*-===//

#ifndef POOLTIDY_SURVEY_REGIONS_H
#define POOLTIDY_SURVEY_REGIONS_H

#include "survey/Modelled.h"
#include "llvm/ADT/PointerUnion.h"

namespace pooltidy {

/// One field of every object, one variable, or whatever of one type is reached
/// through a pointer. The parts of a library's object belong to its region.
using Region =
    llvm::PointerUnion<const FieldName *, const Global *, const Type *>;

/// "Class::field", "variable" or "*type".
std::string nameOf(Region Place);

/// Where an object lies. Those in different places are different objects.
struct Base {
  enum Kind : uint8_t {
    Anywhere,
    Argument, ///< Wherever the caller's does.
    Local,
    Heap,
    Member,
  };

  Kind What = Anywhere;
  facts::Index Register = 0;
  const FieldName *Field = nullptr;

  /// Whether what one function finds here may be what another has at \p Other.
  bool mayBe(Base Other) const {
    return What != Local &&
           (What <= Argument || Other.What <= Argument || *this == Other);
  }
  bool operator==(const Base &) const = default;
};

/// Where the addresses in one function lead.
class Addresses {
public:
  struct Place {
    Region In = nullptr;
    Type *Holds = nullptr;
    /// Reached by way of a variable of the function, or of an argument.
    bool IsLocal = false, IsArgument = false;
    /// The object that the function was called on, or a part of it.
    bool IsOwn = false;
    /// Where it lies; and for a field, where its object does.
    Base At = {}, Of = {};
  };

  explicit Addresses(const Function &Code);

  Place operator[](facts::Operand Given) const;
  /// Where else it leads, if it is the result of a conditional.
  Place otherwise(facts::Operand Given) const {
    return Given.What == facts::Operand::Register ? Others.lookup(Given.Value)
                                                  : Place{};
  }

private:
  void bind(int32_t Local, Place To);
  Place pointeeOf(facts::Operand Pointer) const;
  Place resultOf(const facts::Instruction &Call) const;

  const Function &Code;
  Module &Home;
  std::vector<Place> Registers;
  llvm::SmallDenseMap<int32_t, Place, 2> Others;
  /// What each local pointer or reference was last bound to.
  llvm::SmallDenseMap<int32_t, Place, 8> Aliases;
};

/// A class of the program's own, whose fields are regions in turn.
bool hasOwnFields(const Type *Of);
/// A bool or an atomic, which one thread can set for another to test.
bool isFlag(const Type *Of);

} // namespace pooltidy

#endif // POOLTIDY_SURVEY_REGIONS_H
