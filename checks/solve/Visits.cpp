//===- Visits.cpp - Calls that would only repeat an earlier one -----------===//

#include "solve/Visits.h"
#include "solve/Search.h"

using namespace llvm;

namespace pooltidy {

/// How many pointers from an argument its shape goes.
constexpr unsigned ShapeDepth = 3;
/// Larger numbers are sizes, lines and codes, which seldom choose a path.
constexpr int64_t LargestChoice = 8;
/// Past this many steps for one function, only pools tell its calls apart.
constexpr uint64_t StepsForShapes = 8'000;

/// A call of fewer steps of its own is there to pass its arguments on.
constexpr uint64_t Dispatcher = 1'000;

/// Hashes of what some values lead to, in any order: all of it, the pools, and
/// the code that they can run.
class Visits::Shape {
public:
  Shape(Search &Here, Reader Read) : W(Here), Read(Read) {}

  void addArgument(Term Given) {
    const bool IsChoice =
        Given->is(Node::Integer) && std::abs(Given->Number) <= LargestChoice;
    Whole = mix(Whole, IsChoice ? Given : nullptr);
    Pools = mix(Pools, uint64_t(1));
    Seen.clear();
    add(Given, ShapeDepth);
  }

  uint64_t Whole = 0, Pools = 0, Code = 0;

private:
  void addOnce(Key Part, uint64_t *Also) {
    if (!Seen.insert(Part.hash()).second)
      return;
    Whole += mix(1, Part);
    if (Also)
      *Also += mix(1, Part);
  }

  void add(Term Given, unsigned Depth) {
    if (!Given->has(Node::HasAddress))
      return;
    for (Term Item : itemsOf(W.Make.pointees(Given)))
      forEachAlternative(elementOf(Item), [&](Term Case) {
        if (Case->is(Node::Function))
          addOnce(Case, &Code);
        else if (Case->is(Node::Address) && Depth &&
                 Seen.insert(Key(Case).hash()).second)
          add(*Case->cell(), Depth - 1);
      });
  }

  /// An object that threads meet at is known by its identity.
  void add(Cell &Place, unsigned Depth) {
    ++W.Steps;
    if (roleOf(Place).IsMeetingPlace)
      return addOnce(&Place, roleOf(Place).HoldsPool ? &Pools : nullptr);
    const Type *Of = Place.Holds;
    if (Of && !W.Asked.isCarrier(Of))
      return;
    if (Of && hasOwnFields(Of) && (Of->IsCallable || Of->Facts->Overrides.Size))
      addOnce(Of, Of->IsCallable || Depth + 1 == ShapeDepth ? &Code : nullptr);
    if (!hasOwnFields(Of))
      add(Read(Place), Depth);
    for (Cell *Part : Place.Children)
      if (Part->Holds || Part->Field == W.Elements)
        add(*Part, Depth);
  }

  Search &W;
  Reader Read;
  SmallDenseSet<uint64_t, 32> Seen;
};

Visits::Found Visits::find(const Queue *Pool, uint64_t Circumstances,
                           bool IsSparing, const Function &Target, Value This,
                           ArrayRef<Argument> Given, Reader Read) {
  Shape Passed(W, Read);
  if (This)
    Passed.addArgument(This.Known);
  for (const Argument &Each : Given)
    Passed.addArgument(Each.Given.Known);

  // The highest keys are DenseMap's own.
  const auto KeyFor = [&](uint64_t Hash, Key Pool) {
    return mix(mix(mix(Hash, Circumstances), &Target), Pool) >> 1;
  };
  Expense &Alike = ByCode[KeyFor(
      IsSparing && !Target.isGeneric() ? 0 : Passed.Code, kindOf(Pool))];
  if (Visit *Known = ByShape.lookup(KeyFor(Passed.Whole, Pool)))
    return {*Known, Alike};
  auto &Earlier = Shapes[&Target];
  uint64_t Spent = 0;
  for (const Visit *Each : drop_begin(Earlier, !Earlier.empty()))
    Spent += Each->Steps;
  Visit *&SamePools = ByShape[KeyFor(~Passed.Pools, Pool)];
  if (SamePools && SamePools->Steps > Dispatcher &&
      Spent + SamePools->Steps > StepsForShapes)
    return {*SamePools, Alike};
  Visit &First = *(SamePools = &All.emplace_back());
  if (Spent <= StepsForShapes && Earlier.size() < 256)
    Earlier.push_back(&First);
  return {*(ByShape[KeyFor(Passed.Whole, Pool)] = &First), Alike};
}

static bool isOtherTally(Search &W, const Cell &Place, Value First,
                         Value Second) {
  // Each submit moves the pool's own counts.
  return Place.IsTally && roleOf(*Place.Parent).IsAwaited &&
         !isPartOfExecutor(*Place.Parent) &&
         (First ? First.Known : W.Make.Zero) !=
             (Second ? Second.Known : W.Make.Zero);
}

bool Visits::holdsSame(const Store &Left, const Store &Right) const {
  bool IsSame = true;
  Left.compare(Right, UINT32_MAX, [&](uint32_t Id, Value First, Value Second) {
    IsSame &= !isOtherTally(W, W.cell(Id), First, Second);
  });
  return IsSame;
}

bool Visits::isSameThreadState(const Store &Left, const Store &Right) const {
  bool IsSame = true;
  Left.compare(Right, UINT32_MAX, [&](uint32_t Id, Value First, Value Second) {
    const Cell &Place = W.cell(Id);
    const auto IsVague = [](Value Held) {
      return Held && !Held.Known->isConstant() &&
             !Held.Known->is(Node::Inherited);
    };
    if (!Place.IsTally)
      IsSame &= Place.IsCounter || !roleOf(Place.variable()).passesData() ||
                First.Known == Second.Known ||
                (IsVague(First) && IsVague(Second));
    IsSame &= !isOtherTally(W, Place, First, Second);
  });
  return IsSame;
}

} // namespace pooltidy
