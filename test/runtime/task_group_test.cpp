// Waiting for many tasks, from inside and outside the pool.

#include "support.h"

static void visit_tree(task_group &group, std::atomic<int> &nodes, int depth) {
  ++nodes;
  for (int child = 0; depth > 0 && child < 2; ++child)
    group.run([&, depth] { visit_tree(group, nodes, depth - 1); });
}

TEST(TaskGroup, WaitsForTasksThatItsTasksAdd) {
  for (std::size_t threads : {1u, 3u}) {
    thread_pool pool(threads);
    const auto count = [&] {
      std::atomic<int> nodes = 0;
      task_group group(pool);
      visit_tree(group, nodes, 11);
      group.wait();
      return nodes.load();
    };
    EXPECT_EQ(count(), 4095);
    EXPECT_EQ(pool.submit(count).get(), 4095);
  }
}

TEST(TaskGroup, ThrowsOnceEveryTaskHasEndedAndCanBeReused) {
  std::atomic<int> ran = 0;
  thread_pool pool(2);
  task_group group(pool);
  group.run([] { throw std::range_error("first"); });
  let_others_sleep();
  for (int i = 0; i < 3000;
       ++i) // Enough to prune, which must keep the failure.
    group.run([&] { ++ran; });
  EXPECT_THROW(group.wait(), std::range_error);
  EXPECT_EQ(ran, 3000);
  group.run([&] { ++ran; });
  group.wait();
  EXPECT_EQ(ran, 3001);
}

TEST(TaskGroup, TheDestructorWaits) {
  thread_pool pool(1);
  const auto use = [&] {
    bool ran = false;
    task_group(pool).run([&] {
      let_others_sleep();
      ran = true;
    });
    return ran;
  };
  EXPECT_TRUE(use());
  EXPECT_TRUE(pool.submit(use).get());
}

TEST(TaskGroup, WaitRunsNoOtherTask) {
  bool stranger_ran = false;
  thread_pool pool(1);
  pool.submit([&] {
        task_group group(pool);
        group.run([] {});
        pool.post([&] { stranger_ran = true; });
        group.run([] {});
        group.wait();
        EXPECT_FALSE(stranger_ran);
      })
      .get();
}

// One worker waits for a task that the other is running. It may help with that
// task's local group, but not with a group that the task can end without.
TEST(TaskGroup, AWaiterAssistsOnlyWithWhatItsTaskMustFinish) {
  if (!detail::recycle_blocks)
    GTEST_SKIP() << "AddressSanitizer moves local variables off the stack";
  thread_pool pool(2);
  task_group distant(pool);
  for (const bool local : {true, false}) {
    std::atomic<bool> ran = false;
    std::latch queued(1);
    const auto busy = [&] {
      task_group own(pool);
      (local ? own : distant).run([&] { ran = true; });
      queued.count_down();
      let_others_sleep();
      return local ? eventually([&] { return ran.load(); }) : ran.load();
    };
    const auto waiter = [&] {
      auto awaited = pool.submit(busy);
      queued.wait();
      return awaited.join();
    };
    EXPECT_EQ(pool.submit(waiter).get(), local);
    distant.wait();
  }
}
