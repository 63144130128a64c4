// Every kind of deadlock throws, and its nearest harmless twin does not.

#include "support.h"

static std::string at_line(int line) {
  return std::string(__FILE__) + ':' + std::to_string(line);
}

TEST(Starvation, APageThrowsWithGetAndRendersWithJoin) {
  thread_pool pool(1, {.name = "render"});
  const int line = __LINE__;
  const auto render = [&](bool join) {
    auto header = pool.submit([] { return std::string("<header>"); });
    auto footer = pool.submit([] { return std::string("<footer>"); });
    const std::string top = join ? header.join() : header.get();
    return top + "body" + (join ? footer.join() : footer.get());
  };
  EXPECT_EQ(starvation_of([&] { pool.submit([&] { render(false); }).get(); }),
            "starvation: these waits can never end\n"
            "  a worker of 'render' (1 thread) waits at " +
                at_line(line + 4) + " for the task submitted at " +
                at_line(line + 2) + ", queued on 'render' (1 thread)");
  EXPECT_EQ(pool.submit([&] { return render(true); }).get(),
            "<header>body<footer>");
}

TEST(Starvation, TheFutureSurvivesTheError) {
  thread_pool pool(1);
  pool.submit([&] {
        auto child = pool.submit([] { return 5; });
        EXPECT_FALSE(child.wait_for(1ms));
        EXPECT_THROW(child.get(), starvation_error);
        EXPECT_EQ(child.join(), 5);
      })
      .get();
}

/// Runs one task on each pool at once; the task on pool `i` calls `wait(i)`.
/// Returns the errors.
static std::vector<std::string>
errors_of(std::vector<thread_pool *> pools,
          std::function<void(std::size_t)> wait) {
  std::latch all_running(std::ssize(pools));
  std::vector<future<std::string>> tasks;
  for (std::size_t i = 0; i < pools.size(); ++i)
    tasks.push_back(pools[i]->submit([&, i] {
      all_running.arrive_and_wait();
      return starvation_of([&] { wait(i); });
    }));
  std::vector<std::string> errors;
  for (auto &task : tasks)
    if (std::string error = task.get(); !error.empty())
      errors.push_back(std::move(error));
  return errors;
}

TEST(Starvation, OnlyTheLastFreeWorkerThrows) {
  thread_pool fixed(3), grown(cached{3});
  for (thread_pool *pool : {&fixed, &grown}) {
    const auto nest = [&](std::size_t) { pool->submit([] {}).get(); };
    EXPECT_EQ(errors_of({pool, pool, pool}, nest).size(), 1u);
    EXPECT_EQ(errors_of({pool, pool}, nest).size(), 0u);
  }
}

TEST(Starvation, ACycleNamesEveryPoolInItAndNoOther) {
  thread_pool a(1, {.name = "a"}), b(1, {.name = "b"}), c(1, {.name = "c"}),
      behind(1, {.name = "behind"});
  thread_pool *const next[] = {&b, &c, &a, &a};
  const auto errors = errors_of({&a, &b, &c, &behind}, [&](std::size_t i) {
    if (i == 0)
      let_others_sleep();
    next[i]->submit([] {}).join();
  });
  ASSERT_EQ(errors.size(), 1u);
  for (const std::string name : {"'a'", "'b'", "'c'"})
    EXPECT_TRUE(contains(errors[0], "a worker of " + name)) << errors[0];
  EXPECT_FALSE(contains(errors[0], "'behind'")) << errors[0];
}

TEST(Starvation, ATimedWaitInTheCycleIsNoDeadlock) {
  thread_pool pool(2);
  const auto errors = errors_of({&pool, &pool}, [&](std::size_t i) {
    const auto child = pool.submit([] {});
    i == 0 ? (void)child.wait_for(20ms) : child.wait();
  });
  EXPECT_EQ(errors.size(), 0u);
}

TEST(Starvation, ATaskThatWaitsForItselfThrowsThoughWorkersAreFree) {
  std::latch assigned(1);
  future<void> self;
  std::string error;
  thread_pool pool(3);
  self = pool.submit([&] {
    assigned.wait();
    error = starvation_of([&] { self.wait(); });
  });
  assigned.count_down();
  pool.shutdown();
  EXPECT_TRUE(contains(error, "running on 'pool at ")) << error;
}

TEST(Starvation, ShuttingDownOnesOwnPool) {
  thread_pool pool(2);
  EXPECT_THROW(pool.submit([&] { pool.shutdown(); }).get(), starvation_error);
}

TEST(StarvationDeathTest, DestroyingOnesOwnPoolSaysWhy) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto destroy = [] {
    auto *pool = new thread_pool(1);
    pool->submit([pool] { delete pool; }).get();
  };
  EXPECT_DEATH(destroy(), "for the shutdown of");
}

TEST(Starvation, ALeaseHeldWhileWaitingForATaskThatNeedsIt) {
  resource_pool<int> db(1, [] { return 0; });
  thread_pool pool(2);
  const std::string error = starvation_of([&] {
    const auto held = db.acquire();
    pool.submit([&] { (void)db.acquire(); }).get();
  });
  EXPECT_TRUE(contains(error, "a thread waits")) << error;
  EXPECT_TRUE(contains(error, "1 of the 1 resources")) << error;
}

TEST(Starvation, GroupsAroundACycleUnwindCleanly) {
  std::atomic<int> ran = 0;
  thread_pool a(1), b(1);
  const auto errors = errors_of({&a, &b}, [&](std::size_t i) {
    task_group group(i == 0 ? b : a);
    group.run([&] { ++ran; });
    group.wait();
  });
  a.shutdown();
  b.shutdown();
  EXPECT_EQ(errors.size(), 1u);
  EXPECT_EQ(ran, 1);
}

TEST(Starvation, ADestructorPassesTheErrorToAnotherWait) {
  std::atomic<bool> ran = false;
  thread_pool a(1), b(1);
  const auto errors = errors_of({&a, &b}, [&](std::size_t i) {
    if (i == 1)
      return a.submit([] {}).get();
    let_others_sleep();
    task_group(b).run([&] { ran = true; });
  });
  EXPECT_EQ(errors.size(), 1u);
  EXPECT_TRUE(ran);
}
