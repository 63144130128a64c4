//===- GraphTest.cpp - The task graph of a hand-built solution ------------===//

#include "Sketch.h"
#include "graph/Starvation.h"
#include "gtest/gtest.h"

namespace pooltidy {
namespace {

class GraphOf : public testing::Test, protected Sketch {
protected:
  /// \p Times tasks on \p Own, each of which waits for a child on \p Other.
  Activation &nest(Queue &Own, Queue &Other, Term Times) {
    Activation &Outer = submit(Main, Own, Times);
    await(Outer, submit(Outer, Other));
    return Outer;
  }
  Activation &nest(Queue &Own, Queue &Other, int Times) {
    return nest(Own, Other, Make.integer(Times));
  }

  using Tasks = std::vector<const Activation *>;
  Tasks stalled() const {
    const TaskGraph Graph(Solved);
    const Starvation Starved(Graph);
    Tasks Found;
    for (const Stall &Each : Starved.Stalls)
      Found.push_back(&Each.task());
    return Found;
  }
};

TEST_F(GraphOf, EachQueueIsAnExecutorWithItsSizeAndTasks) {
  Queue &Bounded = pool("bounded", 4), &Growing = pool("growing", -1);
  Activation &Task = submit(Main, Bounded);
  const TaskGraph Graph(Solved);
  ASSERT_EQ(Graph.Executors.size(), 2U);
  const Executor &Own = *Graph.executorOf(&Bounded);
  EXPECT_EQ(Own.Threads.Count, Make.integer(4));
  EXPECT_EQ(Own.Tasks, std::vector{&Task});
  EXPECT_TRUE(Own.canStarve());
  EXPECT_FALSE(Graph.executorOf(&Growing)->canStarve());
  EXPECT_EQ(Graph.executorOf(Main), nullptr);
}

TEST_F(GraphOf, ALoopOverWhatOnlyOthersAddStillSubmits) {
  Queue &Own = pool("own", 1);
  Term Added = Make.fresh(Node::Shared, Own.Place, {Make.Zero, Make.unknown()});
  const Activation &Waiter = nest(Own, Own, Added);
  EXPECT_EQ(stalled(), Tasks{&Waiter});
}

TEST_F(GraphOf, LoopsMultiplyTasksAndJoinsKeepThemApart) {
  Queue &Nested = pool("nested", 1), &InTurn = pool("in_turn", 1);
  Term N = Make.unknown();
  submit(submit(Main, pool("other", -1), N), Nested, 3);
  await(Main, submit(Main, InTurn, 5));
  submit(Main, InTurn, 2);
  submit(Main, InTurn, 2);
  const TaskGraph Graph(Solved);
  EXPECT_EQ(Graph.mostOutstanding(*Graph.executorOf(&Nested)),
            Make.multiply(N, Make.integer(3)));
  EXPECT_EQ(Graph.mostOutstanding(*Graph.executorOf(&InTurn)), Make.integer(5));
}

TEST_F(GraphOf, OnlyAFifoExecutorStartsTasksInOrder) {
  Queue &Work = pool("pool", 2);
  const Activation &First = submit(Main, Work), &Second = submit(Main, Work);
  EXPECT_TRUE(TaskGraph(Solved).startsBefore(First, Second));
  EXPECT_FALSE(TaskGraph(Solved).startsBefore(Second, First));
  Work.Options = models::Unordered;
  EXPECT_FALSE(TaskGraph(Solved).startsBefore(First, Second));
}

TEST_F(GraphOf, WaitsStallOnlyIfTheyCanFillTheirPool) {
  Queue &Filled = pool("filled", 4), &Roomy = pool("roomy", 4);
  const Activation &Outer = nest(Filled, Filled, 4);
  nest(Roomy, Roomy, 3);
  EXPECT_EQ(stalled(), Tasks{&Outer});
}

TEST_F(GraphOf, SizesAreComparedWithoutBeingKnown) {
  Term N = Make.unknown();
  Queue &Filled = pool("filled", N);
  Queue &Roomy = pool("roomy", Make.add(N, Make.One));
  const Activation &Outer = nest(Filled, Filled, N);
  nest(Roomy, Roomy, N);
  EXPECT_EQ(stalled(), Tasks{&Outer});
}

TEST_F(GraphOf, TwoPoolsStallOnlyInACycle) {
  Queue &Left = pool("left", 1), &Right = pool("right", 1);
  const Activation &There = nest(Left, Right, 1);
  EXPECT_EQ(stalled(), Tasks{});
  const Activation &Back = nest(Right, Left, 1);
  EXPECT_EQ(stalled(), (Tasks{&There, &Back}));
}

TEST_F(GraphOf, AWaiterThatHelpsDoesNotStall) {
  Queue &Work = pool("pool", 1);
  Activation &Outer = submit(Main, Work), &Inner = submit(Outer, Work);
  const Event Between{Inner.Submitted.Site, Solved.tick()};
  await(Outer, Inner);
  EXPECT_EQ(stalled(), Tasks{&Outer});
  Outer.Helps.push_back({Between, &Work});
  EXPECT_EQ(stalled(), Tasks{});
}

TEST_F(GraphOf, AnEndlessTaskTakesTheSpareThread) {
  Queue &Work = pool("pool", 2);
  Activation &Poller = submit(Main, Work);
  const Activation &Outer = nest(Work, Work, 1);
  EXPECT_EQ(stalled(), Tasks{});
  loopForEver(Poller);
  EXPECT_EQ(stalled(), Tasks{&Outer});
}

} // namespace
} // namespace pooltidy
