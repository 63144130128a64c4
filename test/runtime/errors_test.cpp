// No exception vanishes unread.

#include "support.h"

#include <unistd.h>

TEST(Errors, ThoseThatNoWaitDeliversGoToOnError) {
  error_log log;
  thread_pool pool(1, {.on_error = log.handler()});
  const auto reported = [&] { return pool.wait_idle(), log.take(); };
  pool.post(fail_with, "posted");
  EXPECT_EQ(reported(), "posted");
  (void)pool.submit([] { let_others_sleep(), fail_with("dropped early"); });
  EXPECT_EQ(reported(), "dropped early");
  pool.submit(fail_with, "dropped late").wait();
  EXPECT_EQ(reported(), "dropped late");
  (void)pool.submit(fail_with, "passed on").then(pool, [] {});
  EXPECT_EQ(reported(), "passed on");
  task_group(pool).run([] { fail_with("destroyed"); });
  EXPECT_EQ(reported(), "destroyed");
  EXPECT_THROW(pool.submit(fail_with, "read").get(), std::range_error);
  EXPECT_EQ(reported(), "");
}

TEST(Errors, AWaitThrowsTheFirstAndReportsTheRest) {
  error_log log;
  thread_pool pool(1, {.on_error = log.handler()});
  task_group group(pool);
  group.run([] { throw std::domain_error("first"); });
  group.run([] { fail_with("second"); });
  EXPECT_THROW(group.wait(), std::domain_error);
  EXPECT_EQ(log.take(), "second");
  auto first = pool.submit([] { throw std::domain_error("first"); });
  auto both = when_all(pool.submit(fail_with, "second"), std::move(first));
  EXPECT_THROW(both.get(), std::domain_error);
  EXPECT_EQ(log.take(), "second");
}

TEST(Errors, WithNoHandlerLeftAnUnreadOneIsPrinted) {
  error_log log;
  auto outlives =
      thread_pool(1, {.on_error = log.handler()}).submit(fail_with, "late");
  testing::internal::CaptureStderr();
  outlives = {};
  (void)thread_pool(1).submit(fail_with, "unhandled");
  EXPECT_EQ(testing::internal::GetCapturedStderr(),
            "pooltidy: nobody read a task's error: late\n"
            "pooltidy: nobody read a task's error: unhandled\n");
  EXPECT_EQ(log.take(), "");
}

static void deadlock_in_a_destructor(pool_options options) {
  resource_pool<int> db(1, make_resource);
  thread_pool pool(1, std::move(options));
  const auto mine = db.acquire();
  task_group(pool).run([&] { (void)db.acquire(); });
}

TEST(Errors, AGroupsDestructorReportsADeadlock) {
  error_log log;
  deadlock_in_a_destructor({.on_error = log.handler()});
  EXPECT_TRUE(contains(log.take(), "these waits can never end"));
}

TEST(ErrorsDeathTest, OrTerminatesWithoutAHandler) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(deadlock_in_a_destructor({}), "these waits can never end");
}

TEST(ErrorsDeathTest, APostedTaskTerminatesWithItsStackIntact) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto fail = [] {
    struct witness {
      ~witness() { _exit(0); }
    } const local;
    fail_with("unheard");
  };
  EXPECT_DEATH(thread_pool(1).post(fail), "unheard");
  EXPECT_DEATH(thread_pool(1).post_after(0s, fail), "unheard");
}
