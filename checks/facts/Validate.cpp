//===- Validate.cpp - Whether a unit keeps its promises -------------------===//
//
// One pass over each table. A table is checked before anything reads through
// it.
//
//===----------------------------------------------------------------------===//

#include "facts/Validate.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include <cstring>
#include <vector>

using namespace llvm;

namespace pooltidy::facts {
namespace {

/// Far deeper than the extractor goes, and shallow enough to recurse over.
constexpr unsigned MaxDepth = 8192;
constexpr uint32_t Many = UINT32_MAX;

struct Shape {
  uint32_t MinOperands, MaxOperands;
  /// The exact number of child Blocks, or Many for children of any kind.
  uint32_t Blocks = 0;
};

constexpr Shape shapeOf(Op Code) {
  switch (Code) {
  case Op::Goto:
  case Op::Label:
    return {0, 0};
  case Op::New:
  case Op::Return:
  case Op::Resume:
    return {0, 1};
  case Op::Opaque:
  case Op::Throw:
    return {0, Many};
  case Op::Copy:
  case Op::Not:
  case Op::Load:
  case Op::Field:
  case Op::Zero:
  case Op::Destroy:
  case Op::Cleanup:
    return {1, 1};
  case Op::Call:
    return {2, Many};
  case Op::CallPointer:
    return {3, Many};
  case Op::Block:
  case Op::Scope:
  case Op::Try:
  case Op::Catch:
    return {0, 0, Many};
  case Op::Once:
  case Op::Suspend:
    return {1, 1, Many};
  case Op::ForEach:
    return {1, 1, 1};
  case Op::If:
    return {1, 1, 2};
  case Op::Loop:
    return {1, 1, 3};
  default:
    return {2, 2};
  }
}

template <class T> bool has(ArrayRef<T> Table, Range Run) {
  return uint64_t(Run.Begin) + Run.Size <= Table.size();
}

template <class T, class... Indices>
bool has(ArrayRef<T> Table, Index First, Indices... Rest) {
  return std::max({First, Rest...}) < Table.size();
}

/// Whether entry 0, which stands for "none", is there and says nothing.
template <class T> bool startsWithNone(ArrayRef<T> Table) {
  static_assert(std::has_unique_object_representations_v<T>);
  const T None;
  return !Table.empty() && std::memcmp(Table.data(), &None, sizeof None) == 0;
}

class Validator {
public:
  explicit Validator(const Unit &Facts) : U(Facts) {}

  bool run() const {
    const auto All = [this](auto Table) {
      return all_of(Table,
                    [this](const auto &Entry) { return this->check(Entry); });
    };
    return has(U.Strings, U.MainFile) && startsWithNone(U.Strings) &&
           startsWithNone(U.Types) && startsWithNone(U.Fields) &&
           startsWithNone(U.Callees) && startsWithNone(U.Globals) &&
           all_of(U.Strings, [&](Range Run) { return has(U.Text, Run); }) &&
           All(U.Types) && All(U.Fields) && All(U.Parameters) &&
           All(U.Callees) && All(U.Globals) && All(U.Locals) &&
           All(U.Functions) && All(U.Annotations) && All(U.MacroCalls) &&
           typesAreFinite();
  }

private:
  template <class T> bool lists(ArrayRef<T> Table, Range Run) const {
    return has(U.Lists, Run) &&
           all_of(Run.of(U.Lists), [&](Index I) { return has(Table, I); });
  }

  bool check(const Type &T) const {
    return has(U.Strings, T.Key, T.Name) && T.Kind <= TypeKind::Closure &&
           has(U.Types, T.Element) && lists(U.Types, T.Arguments) &&
           lists(U.Types, T.Bases) && lists(U.Fields, T.Fields) &&
           has(U.Callees, T.Destructor, T.CopyConstructor, T.MoveConstructor,
               T.CopyAssignment, T.MoveAssignment) &&
           lists(U.Callees, T.CallOperators) && lists(U.Callees, T.Overrides) &&
           T.Overrides.Size % 2 == 0;
  }

  bool check(const Field &F) const {
    return has(U.Strings, F.Owner, F.Name, F.Loc.File) &&
           has(U.Types, F.Type) &&
           (&F == U.Fields.data() || !U.string(F.Name).empty());
  }

  bool check(const Parameter &P) const {
    return has(U.Types, P.Type) && P.How <= Passing::RValueReference;
  }

  bool check(const Callee &C) const {
    return has(U.Strings, C.Key, C.Name) && has(U.Types, C.Class) &&
           check(C.Result) && has(U.Parameters, C.Parameters) &&
           has(U.Callees, C.Forwarded);
  }

  bool check(const Global &G) const {
    return has(U.Strings, G.Key, G.Name, G.Loc.File) && has(U.Types, G.Type) &&
           has(U.Callees, G.Initialiser);
  }

  bool check(const Local &L) const {
    return has(U.Strings, L.Name, L.Loc.File) && has(U.Types, L.Type);
  }

  bool check(const MacroCall &M) const {
    return has(U.Strings, M.Loc.File, M.Spelled.File);
  }

  bool check(const Annotation &A) const {
    const size_t Subjects[] = {U.Fields.size(), U.Globals.size(),
                               U.Locals.size(), U.Callees.size(), 1};
    return has(U.Strings, A.Name, A.Loc.File) && A.On <= Annotation::OnOther &&
           A.Subject < Subjects[A.On] && operands(A.Arguments, Function());
  }

  bool check(const Function &F) const {
    if (!F.Callee || !has(U.Callees, F.Callee) || !has(U.Strings, F.Loc.File) ||
        !has(U.Locals, F.Locals) || !has(U.Instructions, F.Instructions) ||
        !F.Instructions.Size)
      return false;
    const uint64_t Passed =
        Function::FirstArgument + U.Callees[F.Callee].Parameters.Size;
    const Instruction &Body = U.Instructions[F.Instructions.Begin];
    return F.Registers >= Passed &&
           F.Registers <= Passed + 2 * uint64_t(F.Instructions.Size) &&
           Body.Code == Op::Scope && Body.Size == F.Instructions.Size &&
           tree(Body, F, 0);
  }

  bool operands(Range Run, const Function &F) const {
    const size_t Limits[] = {
        Many,          F.Registers,      size_t(Many) + 1, U.Strings.size(),
        F.Locals.Size, U.Globals.size(), U.Callees.size()};
    return has(U.Operands, Run) && all_of(Run.of(U.Operands), [&](Operand O) {
             return O.What <= Operand::Function &&
                    Index(O.Value) < Limits[O.What];
           });
  }

  bool subject(const Instruction &I) const {
    switch (subjectKind(I.Code)) {
    case SubjectKind::Type:
      return has(U.Types, I.Subject);
    case SubjectKind::Field:
      return I.Subject && has(U.Fields, I.Subject);
    case SubjectKind::Callee:
      return has(U.Callees, I.Subject) &&
             (I.Subject || !(I.Flags & Instruction::Virtual));
    case SubjectKind::Operation:
      return I.Subject == Index(Op::Opaque) ||
             (I.Subject >= Index(Op::Add) && I.Subject <= Index(Op::Remainder));
    case SubjectKind::Number:
      break;
    }
    return true;
  }

  /// The caller has made sure that the subtree lies within the function.
  bool tree(const Instruction &I, const Function &F, unsigned Depth) const {
    const Shape Expected = shapeOf(I.Code);
    if (Depth > MaxDepth || I.Code >= Op::Primitive || !subject(I) ||
        I.Result >= F.Registers || !has(U.Strings, I.Loc.File) ||
        I.Operands.Size < Expected.MinOperands ||
        I.Operands.Size > Expected.MaxOperands || !operands(I.Operands, F))
      return false;
    if (I.Code == Op::ListElement)
      if (const Operand Position = I.Operands.of(U.Operands)[1];
          Position.What != Operand::Integer || Position.Value < 0)
        return false;
    uint32_t Children = 0;
    for (uint32_t Offset = 1; Offset < I.Size; ++Children) {
      const Instruction &Child = (&I)[Offset];
      const bool IsHandler = I.Code == Op::Try && Children > 0;
      const bool MustBeBlock =
          Expected.Blocks != Many || (I.Code == Op::Try && !IsHandler);
      if (!Child.Size || Child.Size > I.Size - Offset ||
          (Child.Code == Op::Catch) != IsHandler ||
          (MustBeBlock && Child.Code != Op::Block) ||
          !tree(Child, F, Depth + 1))
        return false;
      Offset += Child.Size;
    }
    return Expected.Blocks == Many ? I.Code != Op::Try || Children > 0
                                   : Children == Expected.Blocks;
  }

  /// Whether no type leads back to itself by the edges that \p AllParts visits.
  template <class Edges> bool isAcyclic(Edges AllParts) const {
    enum State : uint8_t { Unseen, Open, Finite };
    std::vector<State> States(U.Types.size(), Unseen);
    const auto Visit = [&](const auto &Self, Index I, unsigned Depth) -> bool {
      if (!I || States[I] != Unseen || Depth > MaxDepth)
        return !I || States[I] == Finite;
      States[I] = Open;
      if (!AllParts(U.Types[I],
                    [&](Index J) { return Self(Self, J, Depth + 1); }))
        return false;
      States[I] = Finite;
      return true;
    };
    return all_of(seq<Index>(U.Types.size()),
                  [&](Index I) { return Visit(Visit, I, 0); });
  }

  /// No type contains itself, or is spelled with itself.
  bool typesAreFinite() const {
    // The linker takes entries with one key for one type.
    DenseSet<StringRef> Keys(U.Types.size());
    return all_of(U.Types.drop_front(),
                  [&](const Type &T) {
                    return Keys.insert(U.string(T.Key)).second;
                  }) &&
           isAcyclic([&](const Type &T, auto Part) {
             return Part(T.Element) && all_of(T.Arguments.of(U.Lists), Part);
           }) &&
           isAcyclic([&](const Type &T, auto Part) {
             return (T.Kind != TypeKind::Array || Part(T.Element)) &&
                    all_of(T.Bases.of(U.Lists), Part) &&
                    all_of(T.Fields.of(U.Lists),
                           [&](Index F) { return Part(U.Fields[F].Type); });
           });
  }

  const Unit &U;
};

} // namespace

bool isValid(const Unit &Facts) { return Validator(Facts).run(); }

} // namespace pooltidy::facts
