// Waiting for a pool, and the ways to stop it and its tasks.

#include "support.h"

TEST(Shutdown, FinishesAcceptedWorkAndRefusesMore) {
  std::atomic<int> ran = 0;
  thread_pool pool(2);
  pool.post([&] {
    EXPECT_TRUE(eventually([&] { return pool.stopping(); }));
    let_others_sleep();
    // The other worker must still be there for this.
    pool.submit([&] { ++ran; }).get();
  });
  for (int i = 0; i < 100; ++i)
    pool.post([&] { ++ran; });
  pool.shutdown();
  EXPECT_EQ(ran, 101);
  EXPECT_EQ(pool.size(), 0u);
  EXPECT_THROW(pool.post([] {}), shutdown_error);
  EXPECT_THROW((void)pool.submit([] {}), shutdown_error);
  EXPECT_THROW(pool.post_after(0s, [] {}), shutdown_error);
  EXPECT_FALSE(pool.try_post([] {}));
  pool.shutdown();
}

TEST(Shutdown, ARefusedTaskKeepsItsCaptures) {
  thread_pool pool(1);
  pool.shutdown();
  auto task = [p = std::make_unique<int>()] { return p != nullptr; };
  // NOLINTBEGIN(bugprone-use-after-move): it was refused
  EXPECT_FALSE(pool.try_post(std::move(task)));
  EXPECT_THROW(pool.post(std::move(task)), shutdown_error);
  EXPECT_THROW(task_group(pool).run(std::move(task)), shutdown_error);
  EXPECT_TRUE(task());
  // NOLINTEND(bugprone-use-after-move)
}

TEST(Shutdown, CountsATimerThatADrainingTaskSets) {
  thread_pool pool(1);
  pool.post([&](std::stop_token stop) {
    await_stop(std::move(stop));
    pool.post_after(1h, [] {});
    pool.post_every(1h, [] {});
  });
  EXPECT_EQ(pool.shutdown(), 1u);
  EXPECT_EQ(pool.shutdown(), 0u);
}

TEST(Shutdown, WaitIdleCoversChildrenAndContinuations) {
  int ran = 0;
  thread_pool pool(2), other(1);
  pool.wait_idle();
  pool.post_after(1h, [] {});
  pool.post([&] { pool.post([&] { let_others_sleep(), ++ran; }); });
  pool.wait_idle();
  EXPECT_EQ(ran, 1);
  (void)other.submit(let_others_sleep).then(pool, [&] { ++ran; });
  pool.wait_idle();
  EXPECT_EQ(ran, 2);
  EXPECT_THROW(pool.submit([&] { pool.wait_idle(); }).get(), starvation_error);
}

TEST(Shutdown, ATimedOneLeavesTheWorkRunning) {
  thread_pool pool(1);
  gate busy(pool);
  auto queued = pool.submit([] { return 1; });
  EXPECT_FALSE(pool.shutdown_for(2ms));
  EXPECT_THROW(pool.post([] {}), shutdown_error);
  busy.open();
  EXPECT_TRUE(pool.shutdown_for(1h));
  EXPECT_EQ(queued.get(), 1);
  EXPECT_EQ(pool.size(), 0u);
}

TEST(Shutdown, NowDropsWhatHasNotStartedAndTellsItsWaiters) {
  const auto runs = std::make_shared<int>();
  const auto task = [runs] { ++*runs; };
  std::latch started(1);
  thread_pool pool(1);
  auto running = pool.submit([&](std::stop_token stop) {
    started.count_down();
    await_stop(std::move(stop));
    pool.post(task);
  });
  started.wait();
  task_group group(pool);
  group.run(task);
  pool.post(task);
  pool.post_after(0s, task);
  pool.post_after(1h, task);
  auto chained = pool.submit(task).then(pool, task);
  EXPECT_EQ(pool.shutdown_now(), 7u);
  EXPECT_EQ(*runs, 0);
  EXPECT_EQ(runs.use_count(), 2);
  EXPECT_NO_THROW(running.get());
  EXPECT_THROW(chained.get(), shutdown_error);
  EXPECT_THROW(group.wait(), shutdown_error);
}

TEST(Shutdown, NowFreesAWorkerThatWaitsForAQueuedTask) {
  std::latch both(2), asked(1), answered(1);
  thread_pool pool(2);
  pool.post([&] { both.arrive_and_wait(), answered.wait(); });
  auto parent = pool.submit([&] {
    both.arrive_and_wait();
    auto child = pool.submit([] {});
    asked.count_down();
    EXPECT_THROW(child.get(), shutdown_error);
    answered.count_down();
  });
  asked.wait();
  EXPECT_EQ(pool.shutdown_now(), 1u);
}

TEST(Shutdown, PoolsThatPostToEachOtherStopTogether) {
  int left = 300;
  thread_pool a(2), b(1), outsider(1);
  std::function<void()> bounce = [&] {
    if (left == 300) {
      await_stop(b.stop_token());
      EXPECT_FALSE(outsider.submit([&] { return a.try_post([] {}); }).get());
    }
    if (--left > 0)
      (left % 2 ? b : a).post(bounce);
  };
  a.post(bounce);
  EXPECT_EQ(shutdown_together(a, b), 0u);
  EXPECT_EQ(left, 0);
  EXPECT_EQ(a.size() + b.size(), 0u);
}

TEST(Shutdown, ATaskThatIsRefusedDoesNotEndTheProgram) {
  thread_pool a(1, {.name = "a"}), b(1);
  a.shutdown();
  testing::internal::CaptureStderr();
  b.post([&] { a.post([] {}); });
  b.shutdown();
  EXPECT_TRUE(contains(testing::internal::GetCapturedStderr(),
                       "'a' has been shut down"));
}

TEST(Shutdown, TheDestructorAsksTasksToStop) {
  std::latch started(3);
  const auto loop = [&](std::stop_token stop) {
    started.count_down();
    await_stop(std::move(stop));
  };
  future<int> answer;
  {
    thread_pool pool(3);
    pool.post(loop);
    pool.post_every(1ms, loop);
    answer = pool.submit(
        [&](std::stop_token stop, int n) { return loop(std::move(stop)), n; },
        4);
    started.wait();
    EXPECT_FALSE(pool.stop_token().stop_requested());
  }
  EXPECT_EQ(answer.get(), 4);
}
