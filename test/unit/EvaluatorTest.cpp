//===- EvaluatorTest.cpp - The evaluator, with no threads or pools --------===//

#include "interpret/Evaluator.h"
#include "Snippet.h"
#include "solution/Activation.h"
#include "llvm/ADT/StringExtras.h"
#include "gtest/gtest.h"

namespace pooltidy {
namespace {

/// Enters every call that has a body, and knows nothing of the rest.
class PlainGuide : public Guide {
public:
  PlainGuide(Evaluator &E, Terms &Make) : E(E), Make(Make) {}

  Value follow(Function &Target, Value Result, Value This,
               Arguments Given) override {
    return Target.Body ? E.Calls.enter(Target, &Target, Result, This, Given)
                       : unknown();
  }
  const Instruction *runTest(const Instruction &Test) override {
    E.Statements.runIf(Test);
    return &Test;
  }
  void cut(const Bound &Hit, Function *) override { Hits.push_back(&Hit); }

  bool matters(const Function &) const override { return true; }
  bool matters(const Type *) const override { return true; }
  bool believesNull() const override { return true; }
  bool isInView(const Global &) const override { return true; }
  Value skip(Function &, Value, Value, Arguments) override { return unknown(); }
  Value callUnknownObject(Function &, Cell &, Value, Arguments) override {
    return unknown();
  }
  Value callUnknownCallable(Value, Arguments) override { return unknown(); }
  void meetExternal(Cell &, Type *) override {}
  Term findElsewhere(Cell &) override { return nullptr; }
  Value perform(models::Primitive, const Instruction &) override { return {}; }
  Value supply(Cell &) override { return {}; }
  void narrow(Term, llvm::SmallVectorImpl<Referent> &) override {}
  bool isRunElsewhere(Value, bool) override { return false; }
  bool isHandedOver(Value) const override { return false; }
  bool isRefilled(const Loop &, Term) const override { return false; }

  std::vector<const Bound *> Hits;

private:
  Value unknown() { return {Make.unknown()}; }

  Evaluator &E;
  Terms &Make;
};

struct Recorder : Observer {
  void enters(const Function &Code, Arguments, const Context &) override {
    Events.push_back(Code.Name.str());
  }
  void reads(Cell &Place, Value &Found) override {
    note("reads ", Place);
    if (Replacement)
      Found.Known = Replacement;
  }
  void wrote(Cell &Place, Value, Term Step, Term) override {
    note(Step ? "steps " : "writes ", Place);
  }
  void closes(const Loop &Ended) override { Trips.push_back(Ended.Trips); }

  void note(llvm::StringRef What, const Cell &Place) {
    if (Place.Root->Variable)
      Events.push_back((What + Place.name()).str());
  }

  std::vector<std::string> Events;
  std::vector<Term> Trips;
  /// What every read is made to give.
  Term Replacement = nullptr;
};

/// Runs the snippet's 'int f(int n)'.
struct Evaluation {
  explicit Evaluation(llvm::StringRef Code) : Source(Code) {}

  /// The first pass over a loop only finds out what it changes.
  Term result() {
    pass();
    ++Space.Pass;
    return pass();
  }
  Term number(int64_t Value) { return Make.integer(Value); }
  Term resultIf(Term Fact) {
    return simplify(Make, result(), Space.extend(nullptr, Fact, Space.tick()));
  }
  std::string events() const { return llvm::join(Seen.Events, ", "); }

  Term pass() {
    struct Run {
      explicit Run(Evaluation &Of)
          : Ask(E, Of.Make), E(Of.Space, Of.Bench, Of.Self, 0, Ask, Of.Seen) {}
      PlainGuide Ask;
      Evaluator E;
    } Fresh(*this);
    Seen.Events.clear();
    Seen.Trips.clear();
    Function &Entry = Source.function("f");
    Frame Outside{.Code = &Entry, .Entry = &Space.Root, .Where = &Space.Root};
    Fresh.E.F = &Outside;
    Fresh.E.Now.IsLive = true;
    Term Result = Fresh.E.Calls.call(Entry, {}, {}, Argument{{N}}).Known;
    Hits = Fresh.Ask.Hits;
    return Result;
  }

  Snippet Source;
  Classes Hierarchy{Source.program()};
  Workbench Bench{Hierarchy};
  Heap Space{Source.program()};
  Terms &Make = Space.Make;
  Term N = Make.unknown();
  Activation Self;
  Recorder Seen;
  std::vector<const Bound *> Hits;
};

TEST(Evaluator, KeepsArithmeticSymbolicThroughCallsAndFields) {
  Evaluation Of(R"(
    struct Box { int width; };
    void widen(Box &box, int by) { box.width += by; }
    int f(int n) { Box a{n}, b{n}; widen(a, 3); widen(b, 1); return a.width - b.width; })");
  EXPECT_EQ(Of.result(), Of.number(2));
}

TEST(Evaluator, JoinsTheHeapsOfBothArmsUnderTheirCondition) {
  Evaluation Of(R"(
    int kept, set;
    int f(int n) { kept = 10; if (n) set = 1; return kept + set; })");
  EXPECT_EQ(Of.resultIf(Of.Make.truth(Of.N)), Of.number(11));
  EXPECT_EQ(Of.resultIf(Of.Make.negate(Of.N)), Of.number(10));
}

TEST(Evaluator, ALaterTestOfTheSameFlagAgrees) {
  Evaluation Of(R"(
    int held;
    int f(int n) { if (n > 3) ++held; if (n > 3) --held; return held; })");
  EXPECT_EQ(Of.result(), Of.number(0));
}

TEST(Evaluator, WritesEachMemberOfAPointsToSetUnderItsOwnCondition) {
  Evaluation Of(R"(
    int f(int n) { int a = 1, b = 2; *(n ? &a : &b) = 7; return 10 * a + b; })");
  EXPECT_EQ(Of.resultIf(Of.Make.truth(Of.N)), Of.number(72));
  EXPECT_EQ(Of.resultIf(Of.Make.negate(Of.N)), Of.number(17));
}

TEST(Evaluator, RunsALoopOnceAndCountsItsTrips) {
  Evaluation Of(R"(
    void turn() {}
    int f(int) { int sum = 0; for (int i = 0; i < 1000; ++i) { turn(); sum += 2; } return sum; })");
  EXPECT_EQ(Of.result(), Of.number(2000));
  EXPECT_EQ(Of.events(), "f, turn");
  EXPECT_EQ(Of.Seen.Trips, std::vector{Of.number(1000)});
}

TEST(Evaluator, DispatchesOnTheClassThatWasMade) {
  Evaluation Of(R"(
    struct Shape { virtual int corners() { return 0; } };
    struct Square : Shape { int corners() override { return 4; } };
    struct Kite : Shape { int corners() override { return 5; } };
    int count(Shape &shape) { return shape.corners(); }
    int f(int) { Square square; Kite kite; return 10 * count(square) + count(kite); })");
  EXPECT_EQ(Of.result(), Of.number(45));
}

TEST(Evaluator, RunsDestructorsOnTheWayToAHandler) {
  Evaluation Of(R"(
    int state;
    struct Guard { ~Guard() { state = 5; } };
    void fail() { Guard guard; throw 0; }
    int f(int) { try { fail(); } catch (int) { return state; } return 1; })");
  EXPECT_EQ(Of.result(), Of.number(5));
}

TEST(Evaluator, FollowsARecursionWhileConstantsSteerIt) {
  const std::string Sum = "int sum(int n) { return n ? n + sum(n - 1) : 0; }";
  Evaluation Steered(Sum + "int f(int) { return sum(6); }");
  EXPECT_EQ(Steered.result(), Steered.number(21));
  Evaluation Open(Sum + "int f(int n) { return sum(n); }");
  Open.result();
  EXPECT_EQ(Open.events(), "f, sum, sum, sum");
}

TEST(Evaluator, TellsItsGuideOfABound) {
  Evaluation Of(R"(
    template <int Depth> int down() { return down<Depth - 1>(); }
    template <> int down<0>() { return 0; }
    int f(int) { return down<250>(); })");
  EXPECT_FALSE(Of.result()->isConstant());
  EXPECT_EQ(Of.Hits, std::vector{&bounds::CallDepth});
}

TEST(Evaluator, TellsItsObserverWhatRunsInOrder) {
  Evaluation Of(R"(
    int count, last;
    void dead() {}
    void note(int n) { last = n; ++count; }
    int f(int n) { note(n); if (last != n) dead(); return 0; })");
  Of.result();
  EXPECT_EQ(Of.events(),
            "f, note, writes last, reads count, steps count, reads last");
}

// Interference between threads rests on this.
TEST(Evaluator, LetsItsObserverChangeWhatIsRead) {
  Evaluation Of("int flag; int f(int) { flag = 1; return flag; }");
  EXPECT_EQ(Of.result(), Of.number(1));
  Of.Seen.Replacement = Of.number(8);
  EXPECT_EQ(Of.result(), Of.number(8));
}

} // namespace
} // namespace pooltidy
