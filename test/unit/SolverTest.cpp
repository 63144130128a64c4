//===- SolverTest.cpp - What the observers and the solver recognise -------===//

#include "solve/Solver.h"
#include "Snippet.h"
#include "gtest/gtest.h"
#include <set>

namespace pooltidy {
namespace {

/// One worker on a one-place queue, to which a test adds its tasks and a main.
constexpr llvm::StringLiteral Prelude = R"(
  #include <pthread.h>
  #include <sched.h>
  pthread_mutex_t mutex;
  pthread_cond_t filled;
  void (*slot)();
  static void *work(void *) {
    for (;;) {
      pthread_mutex_lock(&mutex);
      while (!slot) pthread_cond_wait(&filled, &mutex);
      void (*job)() = slot;
      slot = nullptr;
      pthread_mutex_unlock(&mutex);
      job();
    }
  }
  static void start(void *(*body)(void *)) { pthread_t id; pthread_create(&id, nullptr, body, nullptr); }
)";

class SolutionOf : public testing::Test {
protected:
  const Solution &solve(llvm::StringRef Code) {
    All.emplace(Source.emplace((Prelude + Code).str()).program(), Options);
    const std::vector<Problem> Problems = problemsOf(*All);
    EXPECT_EQ(Problems.size(), 1U);
    Solved = &Solving.emplace(Shared.emplace(*All), Problems.front()).solve();
    EXPECT_EQ(Solved->StoppedBy, nullptr);
    return *Solved;
  }

  /// The task that the function \p Name submits.
  const Activation &taskFrom(llvm::StringRef Name) const {
    for (const Activation *Each : Solved->Activations)
      if (Each->On && Each->Submitted.Site->In->Name == Name)
        return *Each;
    ADD_FAILURE() << "no task is submitted by " << Name.str();
    return *Solved->Activations.front();
  }

  AnalysisOptions Options;
  std::optional<Snippet> Source;
  std::optional<Universe> All;
  std::optional<Session> Shared;
  std::optional<Solver> Solving;
  const Solution *Solved = nullptr;
};

TEST_F(SolutionOf, APlaceThatAThreadTakesCallsFromIsAQueue) {
  const Solution &Found = solve(R"(
    int runs;
    void job() { ++runs; }
    int main() { start(work); slot = job; })");
  ASSERT_EQ(Found.Queues.size(), 1U);
  const Queue &Work = Found.Queues.front();
  EXPECT_EQ(Work.Place->name(), "slot");
  ASSERT_EQ(Work.Consumers.size(), 1U);
  EXPECT_EQ(Work.Consumers[0].By->What, Activation::Thread);
  ASSERT_EQ(Work.Tasks.size(), 1U);
  EXPECT_EQ(Work.Tasks[0], &taskFrom("main"));
  EXPECT_TRUE(Work.Tasks[0]->DidWork);
}

TEST_F(SolutionOf, APlaceThatAThreadOnlyWatchesIsNoQueue) {
  const Solution &Found = solve(R"(
    void *watch(void *) {
      pthread_mutex_lock(&mutex);
      while (!slot) pthread_cond_wait(&filled, &mutex);
      pthread_mutex_unlock(&mutex);
      return nullptr;
    }
    void job() {}
    int main() { start(watch); slot = job; })");
  EXPECT_TRUE(Found.Queues.empty());
  ASSERT_EQ(Found.Activations.size(), 2U);
  EXPECT_FALSE(Found.Activations[1]->Waits.empty());
}

TEST_F(SolutionOf, AWaitIsReleasedOnlyByWritesThatFalsifyItsTest) {
  solve(R"(
    bool done;
    void inner() { done = true; }
    void reset() { done = false; }
    void distract() { slot = reset; }
    void outer() { slot = inner; while (!done) sched_yield(); }
    int main() { start(work); slot = outer; distract(); })");
  const Activation &Outer = taskFrom("main"), &Inner = taskFrom("outer");
  ASSERT_EQ(Outer.Waits.size(), 1U);
  const Wait &Waited = Outer.Waits[0];
  ASSERT_EQ(Waited.Conditions.size(), 1U);
  const Condition &Awaited = Waited.Conditions[0];
  EXPECT_EQ(Awaited.cell().name(), "done");
  EXPECT_EQ(Solved->writesTo(Awaited.cell()).size(), 2U);
  ASSERT_EQ(Awaited.Releases.size(), 1U);
  EXPECT_EQ(Awaited.Releases[0]->By, &Inner);
  EXPECT_EQ(Inner.JoinTime, Waited.Time);
  EXPECT_EQ(taskFrom("distract").JoinTime, Activation::Never);
}

TEST_F(SolutionOf, ACountDownNeedsAllItsSteps) {
  solve(R"(
    int left;
    void part() { --left; }
    void split() { for (int i = 0; i < 5; ++i) slot = part; }
    void whole() { left = 5; split(); while (left != 0) sched_yield(); }
    int main() { start(work); slot = whole; })");
  const Activation &Whole = taskFrom("main");
  ASSERT_EQ(Whole.Waits.size(), 1U);
  ASSERT_EQ(Whole.Waits[0].Conditions.size(), 1U);
  EXPECT_TRUE(Whole.Waits[0].Conditions[0].NeedsAll);
  EXPECT_EQ(Whole.Waits[0].Conditions[0].Direction, -1);
  const Context *Loop = taskFrom("split").Start->InnerLoop;
  ASSERT_TRUE(Loop);
  EXPECT_TRUE(Loop->Facts->Trips->equals(5));
}

TEST_F(SolutionOf, TakingFromTheQueueWhileWaitingIsHelping) {
  const Solution &Found = solve(R"(
    bool done;
    void inner() { done = true; }
    void outer() {
      slot = inner;
      while (!done)
        if (void (*job)() = slot) { slot = nullptr; job(); }
    }
    int main() { start(work); slot = outer; })");
  ASSERT_FALSE(taskFrom("main").Helps.empty());
  EXPECT_EQ(taskFrom("main").Helps[0].Of, &Found.Queues.front());
  EXPECT_TRUE(taskFrom("outer").Helps.empty());
}

TEST_F(SolutionOf, AThreadLocalIsUsedOnlyIfItIsReadBeforeItIsWritten) {
  solve(R"(
    int input();
    void show(int);
    thread_local int stale, fresh;
    void job() {
      if (stale) show(stale);
      stale = fresh = input();
      if (fresh) show(fresh);
    }
    int main() { start(work); for (;;) slot = job; })");
  std::set<std::string> Used;
  for (const ThreadLocalEvent &Each : taskFrom("main").ThreadLocals)
    if (Each.What == ThreadLocalEvent::Used)
      Used.insert(Each.Place->name().str());
  EXPECT_EQ(Used, std::set<std::string>{"stale"});
}

} // namespace
} // namespace pooltidy
