// A thread that waits for a group from outside, in the place of a worker.

#include "support.h"

/// Repeats a group of one until the calling thread runs it, and there calls
/// `visit`.
template <class Visit> static void as_guest(thread_pool &pool, Visit visit) {
  const auto caller = std::this_thread::get_id();
  bool visited = false;
  EXPECT_TRUE(eventually([&] {
    for (int i = 0; i < 100 && !visited; ++i) {
      task_group group(pool);
      group.run([&] {
        if (std::this_thread::get_id() == caller)
          visited = true, visit();
      });
      group.wait();
    }
    return visited;
  }));
}

/// Waits for groups in both ways, and pauses so that a worker could step aside.
static void expect_only_workers(thread_pool *pool) {
  std::atomic<int> on_waiter = 0;
  const auto task = [&, waiter = std::this_thread::get_id()] {
    on_waiter += std::this_thread::get_id() == waiter;
  };
  for (int i = 0; i < 200; ++i) {
    task_group(*pool).run(task);
    task_group group(*pool);
    group.run(task);
    group.wait();
    if (i % 20 == 0)
      std::this_thread::sleep_for(200us);
  }
  EXPECT_EQ(on_waiter, 0);
}

TEST(Guest, IsKeptOutByDefault) {
  thread_pool fixed(2), growing(cached{2});
  expect_only_workers(&fixed);
  expect_only_workers(&growing);
}

TEST(Guest, LeavesItsHostIdle) {
  thread_pool pool(2, {.run_in_waiter = true});
  future<void> third;
  as_guest(pool, [&] {
    const gate other(pool);
    third = pool.submit([] {});
    EXPECT_FALSE(third.wait_for(10ms));
  });
  third.get();
}

TEST(Guest, JoinsAndStarvesAsAWorkerDoes) {
  resource_pool<int> db(1, make_resource);
  thread_pool pool(2, {.run_in_waiter = true});
  as_guest(pool, [&] {
    const auto held = db.acquire();
    pool.post([&] { (void)db.acquire(); });
    EXPECT_TRUE(eventually([&] { return pool.activity().blocked == 1; }));
    auto child = pool.submit([] { return 1; });
    EXPECT_THROW(child.get(), starvation_error);
    EXPECT_EQ(child.join(), 1);
  });
}

TEST(Guest, IsAwaitedByAShutdown) {
  thread_pool pool(2, {.run_in_waiter = true});
  as_guest(pool, [&] { EXPECT_FALSE(pool.shutdown_for(5ms)); });
  EXPECT_TRUE(pool.shutdown_for(1h));
}

TEST(Guest, ThatDoesNotComeBackCostsNoWorker) {
  thread_pool pool(2, {.run_in_waiter = true});
  as_guest(pool, [] {});
  std::latch both(3);
  task_group group(pool);
  for (int i = 0; i < 2; ++i)
    group.run([&] { both.arrive_and_wait(); });
  both.arrive_and_wait();
}

TEST(Guest, IsKeptOutWhereTheThreadMatters) {
  thread_pool lone(1, {.run_in_waiter = true}),
      prepared(2, {.on_start = [](std::size_t) {}, .run_in_waiter = true}),
      measured(2, {.measure = true, .run_in_waiter = true}),
      open(2, {.run_in_waiter = true});
  for (thread_pool *pool : {&lone, &prepared, &measured})
    expect_only_workers(pool);
  lone.submit(expect_only_workers, &open).get();
}
