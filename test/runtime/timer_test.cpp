// Delayed and periodic tasks.

#include "support.h"

TEST(Timer, FiresInOrderAndNeverEarly) {
  std::string order;
  std::latch fired(2);
  thread_pool pool(1);
  pool.post_after(1h, [] {}); // A later timer must not hold up the others.
  const auto start = std::chrono::steady_clock::now();
  const auto fire = [&](char name, std::chrono::milliseconds delay) {
    return pool.post_after(delay, [&, name, delay] {
      EXPECT_GE(std::chrono::steady_clock::now() - start, delay);
      order += name;
      fired.count_down();
    });
  };
  const timer first = fire('a', 5ms);
  fire('b', 15ms);
  fired.wait();
  EXPECT_EQ(order, "ab");
  EXPECT_FALSE(first.cancel());
}

TEST(Timer, CancelStopsAWaitingOrQueuedTaskAndFreesIt) {
  const auto runs = std::make_shared<int>(0);
  thread_pool pool(1);
  const timer waiting =
      pool.post_after(std::chrono::hours::max(), [runs] { ++*runs; });
  EXPECT_TRUE(waiting.cancel());
  EXPECT_FALSE(waiting.cancel());
  EXPECT_EQ(runs.use_count(), 1);
  gate busy(pool);
  const timer queued = pool.post_after(0s, [runs] { ++*runs; });
  let_others_sleep();
  EXPECT_TRUE(queued.cancel());
  busy.open();
  EXPECT_EQ(pool.shutdown(), 0u);
  EXPECT_EQ(*runs, 0);
}

TEST(Timer, PeriodicRunsNeverOverlapAndSurviveExceptions) {
  std::atomic<int> runs = 0, running = 0, errors = 0;
  thread_pool pool(3, {.on_error = [&](std::exception_ptr) { ++errors; }});
  EXPECT_THROW(pool.post_every(0s, [] {}), std::invalid_argument);
  const timer beat = pool.post_every(100us, [&] {
    EXPECT_EQ(++running, 1);
    std::this_thread::sleep_for(1ms);
    --running;
    ++runs;
    throw std::range_error("every time");
  });
  EXPECT_TRUE(eventually([&] { return runs >= 5; }));
  EXPECT_TRUE(beat.cancel());
  const int at_cancel = runs;
  let_others_sleep();
  pool.shutdown();
  EXPECT_LE(runs, at_cancel + 1);
  EXPECT_EQ(errors, runs);
}

TEST(Timer, ShutdownRunsWhatIsDueAndCountsWhatItDrops) {
  timer later;
  int runs = 0;
  {
    thread_pool pool(1);
    later = pool.post_after(1h, [&] { runs += 10; });
    pool.post_every(1h, [&] { runs += 100; });
    pool.post_after(0s, [&] { ++runs; });
    EXPECT_EQ(pool.shutdown(), 1u);
  }
  EXPECT_EQ(runs, 1);
  EXPECT_FALSE(later.cancel());
}

TEST(Timer, CancelAndWaitOutlastsARunAndItsCaptures) {
  const auto ended = std::make_shared<bool>(false);
  std::latch begun(1);
  thread_pool pool(1);
  const timer once = pool.post_after(0s, [&begun, ended] {
    begun.count_down();
    let_others_sleep();
    *ended = true;
  });
  begun.wait();
  EXPECT_FALSE(once.cancel_and_wait());
  EXPECT_TRUE(*ended);
  EXPECT_FALSE(timer().cancel_and_wait());
  EXPECT_TRUE(eventually([&] { return ended.use_count() == 1; }));
}

TEST(Timer, ATaskMayCancelAndWaitForItself) {
  std::latch assigned(1), cancelled(1);
  timer beat;
  thread_pool pool(1);
  beat = pool.post_every(1ms, [&] {
    assigned.wait();
    EXPECT_TRUE(beat.cancel_and_wait());
    cancelled.count_down();
  });
  assigned.count_down();
  cancelled.wait();
}

TEST(Timer, WaitingForARunThatWaitsForUsThrows) {
  resource_pool<int> db(1, make_resource);
  thread_pool pool(1);
  const auto held = db.acquire();
  const timer once = pool.post_after(0s, [&] { (void)db.acquire(); });
  EXPECT_TRUE(eventually([&] { return pool.activity().blocked == 1; }));
  EXPECT_THROW(once.cancel_and_wait(), starvation_error);
}
