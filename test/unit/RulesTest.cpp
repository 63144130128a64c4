//===- RulesTest.cpp - The rules on a hand-built graph --------------------===//

#include "rules/Rules.h"
#include "Sketch.h"
#include "gtest/gtest.h"

namespace pooltidy {
namespace {

class RulesOn : public testing::Test, protected Sketch {
protected:
  std::vector<Finding> run(void (&Rule)(const Evidence &, Verdicts &)) const {
    Verdicts Out;
    Rule(Evidence(Solved), Out);
    return Out.Findings;
  }

  static std::string noteAt(const Finding &Found, const Event &Happened) {
    for (const Remark &Note : Found.Notes)
      if (Note.Where.Line == lineOf(Happened))
        return Note.Text;
    return "";
  }
};

TEST_F(RulesOn, ANestedWaitIsReportedAtTheWaitWithBothSubmits) {
  Queue &Work = pool("pool", 2);
  Activation &Outer = submit(Main, Work, 2), &Inner = submit(Outer, Work);
  const Wait &Waited = await(Outer, Inner);
  const std::vector<Finding> Found = run(checkNestedWait);
  ASSERT_EQ(Found.size(), 1U);
  EXPECT_EQ(Found[0].Warning.Where.Line, lineOf(Waited));
  EXPECT_EQ(Found[0].Warning.Text, "task on 'pool' (2 threads) waits for a "
                                   "task queued on the same pool");
  EXPECT_EQ(noteAt(Found[0], Outer.Submitted),
            "waiting task submitted to 'pool' here");
  EXPECT_EQ(noteAt(Found[0], Inner.Submitted),
            "awaited task submitted to 'pool' here");
}

TEST_F(RulesOn, ATaskThatWaitsOnAStarvedPoolIsAVictimAndNoFault) {
  Queue &Starved = pool("starved", 1);
  Activation &Victim = submit(Main, pool("other", 1));
  await(Victim, submit(Victim, Starved));
  Activation &Culprit = submit(Main, Starved);
  const Wait &Waited = await(Culprit, submit(Culprit, Starved));
  ASSERT_EQ(Evidence(Solved).Starved.Stalls.size(), 2U);
  const std::vector<Finding> Found = run(checkNestedWait);
  ASSERT_EQ(Found.size(), 1U);
  EXPECT_EQ(Found[0].Warning.Where.Line, lineOf(Waited));
}

TEST_F(RulesOn, ACycleOverTwoPoolsIsOneFinding) {
  Queue &Left = pool("left", 1), &Right = pool("right", 1);
  Activation &There = submit(Main, Left), &Back = submit(Main, Right);
  await(There, submit(There, Right));
  const Wait &Second = await(Back, submit(Back, Left));
  const std::vector<Finding> Found = run(checkNestedWait);
  ASSERT_EQ(Found.size(), 1U);
  EXPECT_EQ(noteAt(Found[0], Second), "a task on 'right' is held up here too");
}

TEST_F(RulesOn, LongTasksAreAHintUntilTheyFillThePool) {
  Queue &Work = pool("pool", 2);
  Activation &First = submit(Main, Work), &Second = submit(Main, Work);
  const Activation &Short = submit(Main, Work);
  EXPECT_EQ(run(hintMixedTasks).size(), 0U);
  loopForEver(First);
  EXPECT_EQ(run(hintMixedTasks).size(), 1U);
  EXPECT_EQ(run(checkLongTask).size(), 0U);
  loopForEver(Second);
  const std::vector<Finding> Found = run(checkLongTask);
  ASSERT_EQ(Found.size(), 1U);
  EXPECT_EQ(noteAt(Found[0], Short.Submitted),
            "this task may never get a thread");
}

TEST_F(RulesOn, AnUntimedWaitNeedsAPooledTaskAndATimedForm) {
  Activation &Task = submit(Main, pool("pool", 2));
  Wait &Inside = await(Task, submit(Task, pool("io", 2)));
  await(Main, Task).HasTimedForm = true;
  EXPECT_EQ(run(hintUntimedWait).size(), 0U);
  Inside.HasTimedForm = true;
  const std::vector<Finding> Found = run(hintUntimedWait);
  ASSERT_EQ(Found.size(), 1U);
  EXPECT_EQ(Found[0].Warning.Where.Line, lineOf(Inside));
}

} // namespace
} // namespace pooltidy
