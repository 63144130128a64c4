//===- Path.cpp - What is assumed on the way to a point -------------------===//

#include "symbolic/Path.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include <algorithm>

using namespace llvm;

namespace pooltidy {

static int64_t times(int64_t Left, int64_t Right) {
  int64_t Product = 0;
  const bool IsInfinite =
      std::max(std::abs(Left), std::abs(Right)) >= Bounds::Infinite / 2;
  if (Left != 0 && Right != 0 &&
      (IsInfinite || MulOverflow(Left, Right, Product)))
    return (Left < 0) == (Right < 0) ? Bounds::Infinite : -Bounds::Infinite;
  return std::clamp(Product, -Bounds::Infinite, Bounds::Infinite);
}

/// For a test of the form x + k == 0 or x + k < 0: x and k. x may be a sum.
static std::pair<Term, int64_t> testedAtom(Term Test) {
  if (!Test->is(Node::IsZero) && !Test->is(Node::IsNegative))
    return {};
  Term Value = (*Test)[0];
  if (!Value->is(Node::Sum))
    return {Value, 0};
  return {Value->Operands.size() == 1 ? (*Value)[0] : Value->Counterpart,
          Value->Number};
}

constexpr unsigned BothArms = 2;

static uint32_t depthOf(const Path *Step) { return Step ? Step->Depth : 0; }

void noteAssumed(Path &Added) {
  // Two leaps of one length make a longer one, as in a skew-binary number.
  const Path *Near = Added.Before, *Far = Near ? Near->Leap : nullptr;
  Added.Leap =
      Far && Near->Depth - Far->Depth == Far->Depth - depthOf(Far->Leap)
          ? Far->Leap
          : Near;
  const auto Note = [&](Term About) {
    About->FirstAssumed = std::min(About->FirstAssumed, Added.Depth);
    About->TimesAssumed += About->TimesAssumed < UINT8_MAX;
    return std::exchange(About->LastAssumed, &Added);
  };
  Term Test = withoutNot(Added.Fact);
  Added.EarlierOnTest = Note(Test);
  if (Term Atom = testedAtom(Test).first)
    Added.EarlierOnAtom = Note(Atom);
}

/// The first \p Depth steps of \p Whole.
static const Path *prefixOf(const Path *Whole, uint32_t Depth) {
  while (depthOf(Whole) > Depth)
    Whole = depthOf(Whole->Leap) >= Depth ? Whole->Leap : Whole->Before;
  return Whole;
}

/// Applies \p Fact to the \p Range of \p Atom. Returns whether it gives the
/// very number.
static bool narrow(Bounds &Range, Term Atom, Term Fact) {
  Term Test = withoutNot(Fact);
  const bool Holds = Test == Fact;
  if (Test == Atom) {
    Range = {Holds, Holds};
    return true;
  }
  const auto [Tested, Offset] = testedAtom(Test);
  if (Tested != Atom)
    return false;
  if (Test->is(Node::IsZero) && Holds) {
    Range = {-Offset, -Offset};
    return true;
  }
  if (Test->is(Node::IsZero))
    Range.Low += Range.Low == -Offset;
  else if (Holds)
    Range.High = std::min(Range.High, -Offset - 1);
  else
    Range.Low = std::max(Range.Low, -Offset);
  return false;
}

/// Goes along the path or through the steps about \p Atom, whichever is less.
static Bounds narrow(Bounds Range, Term Atom, const Path *Assumed) {
  constexpr unsigned CostOfLeaps = 2;
  if (depthOf(Assumed) < Atom->FirstAssumed)
    return Range;
  if (Atom->TimesAssumed == UINT8_MAX ||
      Assumed->Depth - Atom->FirstAssumed < Atom->TimesAssumed * CostOfLeaps) {
    while (depthOf(Assumed) >= Atom->FirstAssumed &&
           !narrow(Range, Atom, Assumed->Fact))
      Assumed = Assumed->Before;
    return Range;
  }
  for (const Path *Step = Atom->LastAssumed; Step;
       Step = withoutNot(Step->Fact) == Atom ? Step->EarlierOnTest
                                             : Step->EarlierOnAtom)
    if (prefixOf(Assumed, Step->Depth) == Step &&
        narrow(Range, Atom, Step->Fact))
      break;
  return Range;
}

static Bounds hull(ArrayRef<Term> Cases, const Path *Assumed) {
  Bounds Range{Bounds::Infinite, -Bounds::Infinite};
  for (Term Case : Cases) {
    const Bounds Inner = boundsOf(Case, Assumed);
    Range = {std::min(Range.Low, Inner.Low), std::max(Range.High, Inner.High)};
  }
  return Range;
}

static Bounds structuralBounds(Term Value, const Path *Assumed) {
  switch (Value->What) {
  case Node::Integer:
    return {Value->Number, Value->Number};
  case Node::String:
  case Node::Address:
  case Node::Function:
  case Node::Cores:
    return {.Low = 1};
  case Node::Shared: {
    Bounds Range =
        (*Value)[1]->has(~Node::HasAddress) ? Bounds{} : boundsOf((*Value)[1]);
    if (Value->Operands.size() > 2 && (*Value)[2]->is(Node::Integer))
      Range.Low = std::max(Range.Low, (*Value)[2]->Number);
    return Range;
  }
  case Node::Carried:
  case Node::Inherited:
    return Value->OnlyRises && (*Value)[0]->is(Node::Integer)
               ? Bounds{.Low = (*Value)[0]->Number}
               : Bounds{};
  case Node::Scaled: {
    const Bounds Inner = boundsOf((*Value)[0], Assumed);
    auto [Low, High] = std::minmax(
        {times(Inner.Low, Value->Number), times(Inner.High, Value->Number)});
    return {Low, High};
  }
  case Node::Sum: {
    Bounds Range{Value->Number, Value->Number};
    for (Term Part : Value->Operands) {
      const Bounds Inner = boundsOf(Part, Assumed);
      Range.Low = std::min(Range.Low, Inner.Low) <= -Bounds::Infinite
                      ? -Bounds::Infinite
                      : std::min(Range.Low + Inner.Low, Bounds::Infinite);
      Range.High = std::max(Range.High, Inner.High) >= Bounds::Infinite
                       ? Bounds::Infinite
                       : std::max(Range.High + Inner.High, -Bounds::Infinite);
    }
    return Range;
  }
  case Node::Product:
  case Node::Quotient:
    return hull(Value->Operands, Assumed).Low >= 0 ? Bounds{.Low = 0}
                                                   : Bounds{};
  case Node::Select:
    return hull(Value->Operands.drop_front(), Assumed);
  case Node::Choice:
    return hull(Value->Operands, Assumed);
  default:
    return Value->isCondition() ? Bounds{0, 1} : Bounds{};
  }
}

Bounds boundsOf(Term Value, const Path *Assumed) {
  return narrow(structuralBounds(Value, Assumed), Value, Assumed);
}

int signOf(Term Step) {
  const Bounds Range = boundsOf(Step);
  if (Range.Low >= 0 || Range.High <= 0)
    return Range.Low >= 0 ? 1 : -1;
  return Linear(Step).Parts.front().second > 0 ? 1 : -1;
}

const Path *commonPrefix(const Path *Left, const Path *Right) {
  Left = prefixOf(Left, depthOf(Right));
  Right = prefixOf(Right, depthOf(Left));
  while (Left != Right) {
    const auto Back = Left->Leap == Right->Leap ? &Path::Before : &Path::Leap;
    Left = Left->*Back;
    Right = Right->*Back;
  }
  return Left;
}

SmallVector<Term, 4> factsSince(const Path *Assumed, const Path *Prefix) {
  SmallVector<Term, 4> Facts;
  Prefix = commonPrefix(Assumed, Prefix);
  for (; Assumed != Prefix; Assumed = Assumed->Before)
    Facts.push_back(Assumed->Fact);
  std::ranges::reverse(Facts);
  return Facts;
}

bool recursesFurther(unsigned Depth, unsigned Turns, const Path *Assumed,
                     const Path *First) {
  constexpr unsigned Usual = 2, Steered = 12, MostTurns = 24;
  if (Depth == 0 || Turns > MostTurns)
    return Depth == 0;
  // Past the usual depth, only while constants alone steer it.
  return Depth < Usual ||
         (Depth < Steered &&
          none_of(
              factsSince(Assumed, First),
              [](Term Fact) {
                return Fact->has(~(Node::HasCarried | Node::HasCondition));
              }));
}

/// Whether \p Test holds, if \p Assumed settles it.
static std::optional<bool> decide(Term Test, const Path *Assumed) {
  if (Test->is(Node::Not)) {
    const std::optional<bool> Inner = decide((*Test)[0], Assumed);
    return Inner ? std::optional(!*Inner) : std::nullopt;
  }
  if (const Bounds Own = narrow({0, 1}, Test, Assumed); Own.Low == Own.High)
    return Own.Low != 0;
  if (Test->is(Node::And))
    for (Term Part : Test->Operands)
      if (decide(Part, Assumed) == false)
        return false;
  Term Atom = testedAtom(Test).first;
  if (!Atom || Atom->FirstAssumed == UINT32_MAX)
    return std::nullopt;
  Bounds Range = boundsOf(Atom, Assumed);
  Range.Low += testedAtom(Test).second;
  Range.High += testedAtom(Test).second;
  if (Range.Low > 0)
    return false;
  if (Range.High < 0)
    return Test->is(Node::IsNegative);
  if (Range.Low == 0 && (Range.High == 0 || Test->is(Node::IsNegative)))
    return Test->is(Node::IsZero);
  return std::nullopt;
}

/// Whether more than one branch has tested \p Fact, or a part of it.
static bool isTestedAgain(Term Fact) {
  Term Test = withoutNot(Fact), Atom = testedAtom(Test).first;
  return Test->TimesAssumed > BothArms ||
         (Atom && Atom->TimesAssumed > BothArms) ||
         (Test->is(Node::And) && any_of(Test->Operands, isTestedAgain));
}

bool areExclusive(const Path *Left, const Path *Right) {
  const Path *Prefix = commonPrefix(Left, Right);
  const auto LeavesLoop = [&](const Path *Side) {
    return Side != Prefix && prefixOf(Side, depthOf(Prefix) + 1)->EndsLoop;
  };
  // One comes after the other.
  if (LeavesLoop(Left) != LeavesLoop(Right))
    return false;
  const auto Refutes = [&](const Path *Assumed, const Path *Other) {
    for (; Other != Prefix; Other = Other->Before)
      if ((Other->Before == Prefix || isTestedAgain(Other->Fact)) &&
          decide(Other->Fact, Assumed) == false)
        return true;
    return false;
  };
  return Refutes(Left, Right) || Refutes(Right, Left);
}

Term simplify(Terms &Make, Term Value, const Path *Assumed) {
  if (!Assumed)
    return Value;
  return Make.rewrite(Value, Node::HasCondition, [&](Term Part) -> Term {
    if (Part->isCondition())
      if (const std::optional<bool> Holds = decide(Part, Assumed))
        return *Holds ? Make.One : Make.Zero;
    return nullptr;
  });
}

namespace {

/// Proves that a sum is not negative, by cases over its conditions.
class Prover {
public:
  explicit Prover(Terms &Make) : Make(Make), FirstOwn(Make.count()) {}

  bool isNotNegative(Term Goal) {
    if (Effort-- <= 0)
      return false;
    if (Term Test = firstCondition(Goal))
      return holdsIf(Goal, Test, true) && holdsIf(Goal, Test, false);
    if (isEvident(Goal) || any_of(Given, [&](Term Known) {
          const Linear Fact(Known);
          const int64_t Times =
              Fact.Parts.empty()
                  ? 1
                  : Linear(Goal).coefficient(Fact.Parts[0].first) /
                        Fact.Parts[0].second;
          return isEvident(Make.add(Goal, Known, -std::max<int64_t>(Times, 1)));
        }))
      return true;
    for (auto [Atom, Times] : Linear(Goal).Parts) {
      auto With = [&](Term Case) {
        return isNotNegative(Make.add(Goal, Make.subtract(Case, Atom), Times));
      };
      if (Atom->is(Node::Choice))
        return all_of(Atom->Operands, With);
      // Times the divisor, a quotient is its dividend less a remainder.
      if (Atom->is(Node::Quotient) && (*Atom)[1]->is(Node::Integer) &&
          (*Atom)[1]->Number > 0) {
        Term Divisor = (*Atom)[1], Spare = Make.subtract(Divisor, Make.One);
        Term Worst = Times < 0 ? (*Atom)[0] : Make.subtract((*Atom)[0], Spare);
        Term Rest = Make.multiply(Make.add(Goal, Atom, -Times), Divisor);
        if (isNotNegative(Make.add(Make.add(Rest, Spare), Worst, Times)))
          return true;
      }
      // A quotient is at most its dividend.
      if (Atom->is(Node::Quotient) && Times < 0)
        return With((*Atom)[0]);
    }
    return false;
  }

private:
  /// An innermost one, so that what it says is linear.
  static Term firstCondition(Term Value) {
    if (!Value->has(Node::HasCondition))
      return nullptr;
    for (Term Operand : Value->Operands)
      if (Term Found = firstCondition(Operand))
        return Found;
    return Value->isCondition() ? Value : nullptr;
  }

  static int64_t least(Term Atom) {
    if (!Atom->is(Node::Product))
      return std::max<int64_t>(0, boundsOf(Atom).Low);
    return all_of(Atom->Operands, [](Term Part) { return least(Part) > 0; });
  }

  bool isEvident(Term Goal) const {
    const Linear Form(Goal);
    int64_t Least = Form.Constant;
    for (auto [Atom, Times] : Form.Parts) {
      // A difference that was too large to keep may have either sign.
      if (Times < 0 || (Atom->is(Node::Unknown) && Atom->Id >= FirstOwn))
        return false;
      Least += Times * least(Atom);
    }
    return Least >= 0;
  }

  bool holdsIf(Term Goal, Term Test, bool Holds) {
    const size_t Before = Given.size();
    Term Value = (*Test)[0];
    if (Test->is(Node::IsNegative))
      Given.push_back(Holds ? Make.subtract(Make.integer(-1), Value) : Value);
    else if (Holds)
      append_range(Given, std::array{Value, Make.subtract(Make.Zero, Value)});
    else if (isEvident(Value))
      Given.push_back(Make.subtract(Value, Make.One));
    const bool IsImpossible =
        Given.size() > Before && any_of(Given, [&](Term Known) {
          return isEvident(
              Make.subtract(Make.integer(-1), Make.add(Known, Given.back())));
        });
    const bool Result =
        IsImpossible ||
        isNotNegative(Make.rewrite(Goal, Node::HasCondition, [&](Term Part) {
          return Part == Test ? Make.integer(Holds) : nullptr;
        }));
    Given.truncate(Before);
    return Result;
  }

  Terms &Make;
  const uint32_t FirstOwn;
  SmallVector<Term, 8> Given; ///< Each is not negative.
  int Effort = 512;
};

} // namespace

bool isAtLeast(Terms &Make, Term Left, Term Right) {
  Prover Proving(Make);
  return Proving.isNotNegative(Make.subtract(Left, Right));
}

} // namespace pooltidy
