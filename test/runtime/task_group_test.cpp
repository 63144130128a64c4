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

TEST(TaskGroup, ASleepingWaiterIsCalledToHelp) {
  thread_pool pool(2);
  for (const bool own_group : {true, false})
    pool.submit([&] {
          std::latch taken(1), helped(1);
          task_group outer(pool);
          outer.run([&] {
            taken.count_down();
            EXPECT_TRUE(eventually([&] { return pool.activity().blocked; }));
            task_group inner(pool);
            (own_group ? outer : inner).run([&] { helped.count_down(); });
            helped.wait();
          });
          taken.wait();
          outer.wait();
        })
        .get();
}

TEST(TaskGroup, WaitsForAMemberThatStartsBeforeRunReturns) {
  thread_pool pool(1);
  for (int round = 0; round < 100; ++round) {
    std::atomic<bool> ended = false;
    std::latch begun(1);
    task_group group(pool);
    const std::jthread other([&] {
      group.run([&] {
        begun.count_down();
        std::this_thread::sleep_for(100us);
        ended = true;
      });
    });
    begun.wait();
    group.wait();
    ASSERT_TRUE(ended);
  }
}

TEST(TaskGroup, CanCancelTheRestAfterAFailure) {
  std::atomic<int> ran = 0;
  std::latch started(1), queued(1);
  thread_pool pool(2);
  task_group group(pool, on_failure::cancel_rest);
  group.run([&](std::stop_token stop) {
    started.count_down();
    await_stop(std::move(stop));
  });
  started.wait();
  group.run([&] { queued.wait(), fail_with("first"); });
  for (int i = 0; i < 10; ++i)
    group.run([&] { ++ran; });
  queued.count_down();
  EXPECT_THROW(group.wait(), std::range_error);
  EXPECT_EQ(ran, 0);
  group.run(
      [&](const std::stop_token &stop) { ran += !stop.stop_requested(); });
  group.wait();
  EXPECT_EQ(ran, 1);
}

TEST(TaskGroup, CancellingNeedsNoFreeWorker) {
  bool ran = false;
  thread_pool pool(1);
  gate busy(pool);
  task_group group(pool);
  group.run([&] { ran = true; });
  group.cancel();
  group.wait();
  busy.open();
  pool.shutdown();
  EXPECT_FALSE(ran);
}

TEST(TaskGroup, ItsTokenFollowsThePools) {
  thread_pool pool(1);
  task_group group(pool);
  group.run(await_stop);
  EXPECT_TRUE(pool.shutdown_for(1h));
}
