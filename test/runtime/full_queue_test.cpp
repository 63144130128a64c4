// A pool with `max_queued`.

#include "support.h"

TEST(FullQueue, BlocksOrDeclines) {
  std::atomic<int> ran = 0;
  std::atomic<bool> posted = false;
  thread_pool pool(1, {.max_queued = 2});
  gate busy(pool);
  pool.post([&] { ++ran; });
  EXPECT_TRUE(pool.try_post([&] { ++ran; }));
  auto declined = [p = std::make_unique<int>()] { return p != nullptr; };
  EXPECT_FALSE(pool.try_post(std::move(declined)));
  EXPECT_TRUE(declined()); // NOLINT(bugprone-use-after-move): it was refused
  std::thread producer([&] {
    pool.post([&] { ++ran; });
    posted = true;
  });
  let_others_sleep();
  EXPECT_FALSE(posted);
  busy.open();
  producer.join();
  pool.shutdown();
  EXPECT_EQ(ran, 3);
}

TEST(FullQueue, ACallableThatFailsToCopyTakesNoPlace) {
  struct uncopyable {
    uncopyable() = default;
    uncopyable(const uncopyable &) { throw std::range_error("copy"); }
    void operator()() const {}
  } function;
  thread_pool pool(1, {.max_queued = 1});
  EXPECT_THROW(pool.post(function), std::range_error);
  EXPECT_THROW((void)pool.submit(function), std::range_error);
  EXPECT_TRUE(pool.try_post([] {}));
}

TEST(FullQueue, TasksJoinTheirChildrenDespiteABusyProducer) {
  for (std::size_t threads : {1u, 4u}) {
    std::atomic<int> answered = 0;
    thread_pool pool(threads, {.max_queued = 2});
    for (int i = 0; i < 200; ++i)
      pool.post([&] {
        task_group group(pool);
        for (int part = 0; part < 4; ++part)
          group.run([] {});
        answered += pool.submit([] { return 1; }).join();
      });
    pool.shutdown();
    EXPECT_EQ(answered, 200);
  }
}

TEST(FullQueue, HoldsBackAWorkerWhileAnotherCanMakeRoom) {
  thread_pool pool(2, {.max_queued = 3});
  std::latch entered(1), opened(1);
  pool.post([&] { entered.count_down(), opened.wait(); });
  entered.wait();
  pool.post([&] {
    for (int i = 0; i < 20; ++i)
      pool.post([] {});
  });
  EXPECT_TRUE(eventually([&] { return pool.activity().blocked == 1; }));
  EXPECT_EQ(pool.activity().queued, 3u);
  opened.count_down();
  pool.shutdown();
}

TEST(FullQueue, OverflowsWhereWaitingWouldDeadlock) {
  std::atomic<int> ran = 0;
  std::latch both(2);
  thread_pool a(1, {.max_queued = 1}), b(1, {.max_queued = 1});
  const auto flood = [&](thread_pool &other) {
    both.arrive_and_wait();
    for (int i = 0; i < 10; ++i)
      other.post([&] { ++ran; });
  };
  a.post(flood, std::ref(b));
  b.post(flood, std::ref(a));
  shutdown_together(a, b);
  EXPECT_EQ(ran, 20);
}

TEST(FullQueue, CanRunTheTaskInTheCaller) {
  error_log log;
  thread_pool pool(1, {.max_queued = 1,
                       .on_error = log.handler(),
                       .when_full = full_queue::run_in_caller});
  gate busy(pool);
  auto queued = pool.submit(std::this_thread::get_id);
  EXPECT_EQ(pool.submit(std::this_thread::get_id).get(),
            std::this_thread::get_id());
  pool.post(fail_with, "posted");
  EXPECT_EQ(log.take(), "posted");
  task_group group(pool);
  group.run([] { fail_with("member"); });
  EXPECT_THROW(group.wait(), std::range_error);
  EXPECT_FALSE(pool.try_post([] {}));
  busy.open();
  EXPECT_NE(queued.get(), std::this_thread::get_id());
}

TEST(FullQueue, ATaskThatRepostsItselfInTheCallerIsQueuedInTheEnd) {
  int left = 1000;
  std::function<void()> again;
  thread_pool pool(1,
                   {.max_queued = 1, .when_full = full_queue::run_in_caller});
  gate busy(pool);
  pool.post([] {});
  again = [&] {
    if (--left > 0)
      pool.post(again);
  };
  pool.post(again);
  EXPECT_EQ(pool.activity().queued, 2u);
  busy.open();
  pool.shutdown();
  EXPECT_EQ(left, 0);
}
