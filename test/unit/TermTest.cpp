//===- TermTest.cpp - Symbolic arithmetic, paths and the prover -----------===//

#include "symbolic/Term.h"
#include "symbolic/Heap.h"
#include "gtest/gtest.h"
#include <algorithm>
#include <array>
#include <random>
#include <string>

namespace pooltidy {
namespace {

class TermTest : public testing::Test {
protected:
  Term number(int64_t Value) { return Make.integer(Value); }
  Term plus(Term Left, int64_t Right) { return Make.add(Left, number(Right)); }
  bool proves(Term Left, Term Right) { return isAtLeast(Make, Left, Right); }

  const Path *assume(Term Fact, const Path *Before = nullptr) {
    return Space.extend(Before, Fact, Space.tick());
  }

  std::unique_ptr<Program> Nothing = llvm::cantFail(Program::link({}, {}));
  Heap Space{*Nothing};
  Terms &Make = Space.Make;
  Term N = Make.unknown(), M = Make.unknown();
};

TEST_F(TermTest, ADifferenceTooLargeToKeepProvesNothing) {
  const auto SumOfMany = [&] {
    Term Sum = Make.Zero;
    for (int Part = 0; Part < 70; ++Part)
      Sum = Make.add(Sum, Make.unknown());
    return Sum;
  };
  Term Left = SumOfMany(), Right = SumOfMany();
  EXPECT_FALSE(proves(Left, Right));
  EXPECT_TRUE(proves(plus(Left, 1), Left));
}

TEST_F(TermTest, ATestOfTwoUnknownsDecidesItsNeighbours) {
  const Path *Same = assume(Make.equal(N, M));
  EXPECT_EQ(simplify(Make, Make.equal(plus(N, -1), M), Same), Make.Zero);
  EXPECT_EQ(simplify(Make, Make.less(N, plus(M, 1)), Same), Make.One);
  Term Next = Make.equal(plus(N, 1), M);
  EXPECT_EQ(simplify(Make, Next, assume(Make.less(N, M))), Next);
}

TEST_F(TermTest, EqualArithmeticIsOneTerm) {
  EXPECT_EQ(Make.subtract(plus(N, 1), N), Make.One);
  EXPECT_EQ(Make.add(N, M), Make.add(M, N));
  EXPECT_EQ(Make.multiply(plus(N, 1), plus(N, -1)),
            plus(Make.multiply(N, N), -1));
  EXPECT_EQ(Make.divide(number(7), number(2)), number(3));
  EXPECT_NE(N, M);
}

TEST_F(TermTest, ComparesWithoutKnowingTheSymbols) {
  EXPECT_EQ(Make.less(N, plus(N, 1)), Make.One);
  EXPECT_EQ(Make.equal(N, plus(N, 1)), Make.Zero);
  EXPECT_EQ(Make.less(Make.Cores, Make.One), Make.Zero);
  EXPECT_EQ(Make.less(N, M), Make.negate(Make.less(M, plus(N, 1))));
  EXPECT_TRUE(Make.less(N, M)->isCondition());
}

TEST_F(TermTest, AStepTakenAndUndoneCancelsOut) {
  Term Test = Make.less(N, M);
  Term Taken = Make.select(Test, plus(N, 1), N);
  EXPECT_EQ(Make.select(Test, plus(Taken, -1), Taken), N);
}

TEST_F(TermTest, NeverOverflowsOrDividesByZero) {
  Term Huge = number(INT64_MAX);
  EXPECT_GT(Make.multiply(Huge, Huge)->Number, 0);
  EXPECT_LT(Make.subtract(number(INT64_MIN), Huge)->Number, 0);
  EXPECT_FALSE(Make.divide(Make.One, Make.Zero)->isConstant());
}

TEST_F(TermTest, StaysSmall) {
  Term Grown = N;
  for (int Round = 0; Round < 200; ++Round) {
    Grown = Make.max(Grown, Make.unknown());
    ASSERT_LT(Grown->Size, 200u);
  }
}

TEST_F(TermTest, ProvesWhatSizingNeeds) {
  Term Needed = plus(Make.multiply(N, number(2)), 1);
  EXPECT_TRUE(proves(plus(Make.multiply(N, number(3)), 1), Needed));
  EXPECT_FALSE(proves(Make.multiply(N, number(3)), Needed));
  EXPECT_TRUE(proves(N, Make.min(N, M)));
  EXPECT_TRUE(proves(Make.max(N, number(2)), number(2)));
  EXPECT_TRUE(proves(N, Make.divide(N, number(2))));
  EXPECT_TRUE(proves(Make.Cores, Make.One));
  EXPECT_FALSE(proves(Make.Cores, number(2)));
  EXPECT_FALSE(proves(number(256), Make.Cores));
  EXPECT_FALSE(proves(N, M));
}

TEST_F(TermTest, APathSettlesConditions) {
  const Path *Small = assume(Make.less(N, number(4)));
  const Path *Middling = assume(Make.less(Make.One, N), Small);
  EXPECT_EQ(boundsOf(N, Middling).Low, 2);
  EXPECT_EQ(boundsOf(N, Middling).High, 3);
  EXPECT_EQ(simplify(Make, Make.min(N, number(8)), Small), N);
  EXPECT_EQ(commonPrefix(Middling, assume(Make.truth(M), Small)), Small);
  EXPECT_TRUE(areExclusive(Middling, assume(Make.equal(N, number(9)))));
  EXPECT_FALSE(areExclusive(Middling, assume(Make.equal(N, number(3)))));
}

TEST_F(TermTest, APathListsWhatItAddsOldestFirst) {
  Term First = Make.truth(N), Second = Make.truth(M), Third = Make.less(N, M);
  const Path *Short = assume(First);
  const Path *Long = assume(Third, assume(Second, Short));
  EXPECT_EQ(factsSince(Long, Short), (llvm::SmallVector{Second, Third}));
  EXPECT_TRUE(factsSince(Short, Short).empty());
}

TEST_F(TermTest, LongPathsKeepOnlyTheirOwnFacts) {
  struct Branch {
    const Path *Last = nullptr;
    std::vector<const Path *> Steps;
    int64_t Least = -Bounds::Infinite;
  };
  std::mt19937 Random(7);
  std::vector<Branch> All(1);
  while (All.size() < 1500) {
    // Mostly one of the latest, so that the paths grow long.
    Branch Next =
        All[All.size() - 1 - (Random() % std::min<size_t>(All.size(), 6))];
    const auto Floor = int64_t(Random() % 1000);
    const bool IsAboutN = Random() % 20 == 0;
    Next.Least = IsAboutN ? std::max(Next.Least, Floor) : Next.Least;
    Next.Last = assume(IsAboutN ? Make.negate(Make.less(N, number(Floor)))
                                : Make.truth(Make.unknown()),
                       Next.Last);
    Next.Steps.push_back(Next.Last);
    All.push_back(std::move(Next));
  }
  for (const Branch &Each : All) {
    EXPECT_EQ(boundsOf(N, Each.Last).Low, Each.Least);
    const Branch &Other = All[Random() % All.size()];
    const auto Parting = std::ranges::mismatch(Each.Steps, Other.Steps).in1;
    EXPECT_EQ(commonPrefix(Each.Last, Other.Last),
              Parting == Each.Steps.begin() ? nullptr : *std::prev(Parting));
  }
}

TEST_F(TermTest, APathUndoesAJoin) {
  Term Test = Make.less(N, M);
  Term Joined = Make.select(Test, number(5), number(9));
  EXPECT_EQ(simplify(Make, Joined, assume(Test)), number(5));
  EXPECT_EQ(simplify(Make, Joined, assume(Make.negate(Test))), number(9));
  EXPECT_EQ(simplify(Make, Joined, assume(Make.truth(N))), Joined);
  EXPECT_EQ(boundsOf(Joined).Low, 5);
  EXPECT_EQ(boundsOf(Joined).High, 9);
}

/// Random expressions over two symbols, each with its value at every point of a
/// small grid, worked out in plain integers.
class RandomTermTest : public TermTest {
protected:
  static constexpr int Side = 7, Lowest = -2, Points = Side * Side;
  static constexpr int Rounds = 2000;

  struct Sample {
    Term Symbolic;
    std::string Text;
    std::array<int64_t, Points> Values = {};
  };

  static int64_t n(int Point) { return Lowest + Point % Side; }
  static int64_t m(int Point) { return Lowest + Point / Side; }

  template <typename Function>
  static Sample sample(Term Symbolic, std::string Text, Function ValueAt) {
    Sample Made{Symbolic, std::move(Text)};
    for (int Point = 0; Point < Points; ++Point)
      Made.Values[Point] = ValueAt(Point);
    return Made;
  }

  Sample leaf() {
    if (Chance() % 2)
      return Chance() % 2 ? sample(N, "n", n) : sample(M, "m", m);
    const int64_t Value = int64_t(Chance() % 6) - 1;
    return sample(number(Value), std::to_string(Value),
                  [&](int) { return Value; });
  }

  Sample expression(int Depth) {
    if (Depth == 0 || Chance() % 4 == 0)
      return leaf();
    const Sample Left = expression(Depth - 1), Right = expression(Depth - 1);
    Term A = Left.Symbolic, B = Right.Symbolic;
    auto Apply = [&](const std::string &Name, Term Made, auto Operation) {
      return sample(
          Made, Name + "(" + Left.Text + ", " + Right.Text + ")",
          [&](int At) { return Operation(Left.Values[At], Right.Values[At]); });
    };
    switch (Chance() % 11) {
    case 0:
      return Apply("add", Make.add(A, B), std::plus());
    case 1:
      return Apply("subtract", Make.subtract(A, B), std::minus());
    case 2:
      return Apply("multiply", Make.multiply(A, B), std::multiplies());
    case 3:
      return Apply("min", Make.min(A, B), std::ranges::min);
    case 4:
      return Apply("max", Make.max(A, B), std::ranges::max);
    case 5:
      return Apply("less", Make.less(A, B), std::less());
    case 6:
      return Apply("equal", Make.equal(A, B), std::equal_to());
    case 7:
      return Apply("both", Make.both(Make.truth(A), Make.truth(B)),
                   std::logical_and());
    case 8:
      return Apply("either", Make.either(A, B), std::logical_or());
    case 9:
      return sample(Make.divide(A, number(2)), "half(" + Left.Text + ")",
                    [&](int At) { return Left.Values[At] / 2; });
    default:
      const Sample Test = expression(Depth - 1);
      return sample(
          Make.select(Make.truth(Test.Symbolic), A, B),
          "select(" + Test.Text + ", " + Left.Text + ", " + Right.Text + ")",
          [&](int At) { return (Test.Values[At] ? Left : Right).Values[At]; });
    }
  }

  /// Whether \p Whole, which is an unknown if it grew too large, can be
  /// \p Value at \p Point.
  bool agrees(Term Whole, int Point, int64_t Value) {
    Term Filled = Make.rewrite(Whole, Node::HasUnknown, [&](Term Part) -> Term {
      return Part == N   ? number(n(Point))
             : Part == M ? number(m(Point))
                         : nullptr;
    });
    return Filled->equals(Value) ||
           (Filled->has(Node::HasUnknown) && ++Blurred);
  }

  std::mt19937 Chance{1};
  int Blurred = 0;
};

TEST_F(RandomTermTest, SimplifyingKeepsTheValue) {
  for (int Round = 0; Round < Rounds; ++Round) {
    const Sample Each = expression(3);
    const Bounds Range = boundsOf(Each.Symbolic);
    for (int Point = 0; Point < Points; ++Point) {
      const int64_t Value = Each.Values[Point];
      ASSERT_TRUE(agrees(Each.Symbolic, Point, Value)) << Each.Text;
      ASSERT_TRUE(Range.Low <= Value && Value <= Range.High) << Each.Text;
    }
  }
  EXPECT_LT(Blurred, Rounds * Points / 20);
}

TEST_F(RandomTermTest, WhatAPathSettlesHoldsOnIt) {
  int Settled = 0;
  for (int Round = 0; Round < Rounds; ++Round) {
    const Sample Fact = expression(1), Each = expression(2);
    if (Fact.Symbolic->isConstant())
      continue;
    const Path *Assumed = assume(Make.truth(Fact.Symbolic));
    Term Simpler = simplify(Make, Each.Symbolic, Assumed);
    Settled += Simpler != Each.Symbolic;
    for (int Point = 0; Point < Points; ++Point)
      ASSERT_TRUE(!Fact.Values[Point] ||
                  agrees(Simpler, Point, Each.Values[Point]))
          << Each.Text << " given " << Fact.Text;
  }
  EXPECT_GT(Settled, Rounds / 50);
}

TEST_F(RandomTermTest, WhatIsProvedHoldsForAllCounts) {
  int Proved = 0;
  for (int Round = 0; Round < Rounds; ++Round) {
    const Sample Left = expression(2), Right = expression(2);
    if (!proves(Left.Symbolic, Right.Symbolic))
      continue;
    ++Proved;
    for (int Point = 0; Point < Points; ++Point)
      if (n(Point) >= 0 && m(Point) >= 0 &&
          Left.Values[Point] < Right.Values[Point]) {
        ADD_FAILURE() << Left.Text << " >= " << Right.Text
                      << " at n = " << n(Point) << ", m = " << m(Point);
        break;
      }
  }
  EXPECT_GT(Proved, Rounds / 5);
}

} // namespace
} // namespace pooltidy
