// Sizes, ordering, the bounded queue and shutdown.

#include "support.h"

#include <array>
#include <ctime>
#include <numeric>

TEST(ThreadPool, RefusesImpossibleSettings) {
  EXPECT_THROW(thread_pool(0), std::invalid_argument);
  EXPECT_THROW(thread_pool(std::size_t(-1)), std::invalid_argument);
  EXPECT_THROW(thread_pool(cached{0}), std::invalid_argument);
  EXPECT_THROW(thread_pool(1, {.max_queued = 0}), std::invalid_argument);
}

TEST(ThreadPool, UsesAllItsThreadsAtOnce) {
  std::latch all(6);
  thread_pool pool(5);
  EXPECT_EQ(pool.size(), 5u);
  pool.post([&] { // Through a worker's own queue, which the others must empty.
    for (int i = 0; i < 4; ++i)
      pool.post([&] { all.arrive_and_wait(); });
    all.arrive_and_wait();
  });
  all.arrive_and_wait();
}

TEST(ThreadPool, OneThreadInterleavesItsOwnTasksWithOthers) {
  std::string order;
  thread_pool pool(1);
  const auto post = [&](char name) { pool.post([&, name] { order += name; }); };
  pool.submit([&] {
        post('a');
        std::thread(post, 'b').join();
        post('c');
        std::thread(post, 'd').join();
      })
      .get();
  pool.shutdown();
  EXPECT_EQ(order, "abcd");
}

TEST(ThreadPool, OneThreadKeepsOrderAcrossSubmitters) {
  std::mutex submitting;
  std::vector<int> ran;
  int submitted = 0;
  thread_pool pool(1);
  std::function<void(bool)> post_next = [&](bool nest) {
    const std::lock_guard lock(submitting);
    pool.post([&, nest, number = submitted++] {
      ran.push_back(number);
      if (nest)
        post_next(false);
    });
  };
  for (int i = 0; i < 2000; ++i)
    post_next(true);
  pool.shutdown();
  std::vector<int> expected(4000);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(ran, expected);
}

TEST(ThreadPool, ABusyQueueDoesNotShutOutABlockedWorkersTasks) {
  std::atomic<bool> done = false;
  std::function<void()> again;
  thread_pool pool(2);
  again = [&] {
    if (!done)
      pool.post(again);
  };
  pool.submit([&] {
        pool.post(again);
        let_others_sleep();
        pool.submit([&] { done = true; }).get();
      })
      .get();
  EXPECT_TRUE(done);
}

TEST(ThreadPool, TakesLargeAlignedAndMoveOnlyCallables) {
  struct alignas(256) aligned {
    char byte = 0;
  };
  thread_pool pool(1);
  EXPECT_EQ(
      pool.submit([big = std::array<int, 500>{7}] { return big[0]; }).get(), 7);
  EXPECT_EQ(pool.submit([a = aligned()] {
                  return reinterpret_cast<std::uintptr_t>(&a) % 256;
                })
                .get(),
            0u);
  EXPECT_EQ(*pool.submit([p = std::make_unique<int>(3)]() mutable {
                   return std::move(p);
                 })
                 .get(),
            3);
}

TEST(ThreadPool, CachedGrowsToItsLimitAndRetires) {
  thread_pool pool(cached{.max_threads = 4, .idle_timeout = 5ms});
  EXPECT_EQ(pool.size(), 1u);
  for (int round = 0; round < 2; ++round) {
    {
      gate a(pool), b(pool), c(pool), d(pool);
      EXPECT_FALSE(pool.submit([] {}).wait_for(5ms));
      EXPECT_EQ(pool.size(), 4u);
    }
    EXPECT_TRUE(eventually([&] { return pool.size() == 1; }));
  }
}

TEST(ThreadPool, AFullQueueBlocksOrDeclines) {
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

TEST(ThreadPool, ACallableThatFailsToCopyTakesNoPlace) {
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

TEST(ThreadPool, ShutdownFinishesAcceptedWorkAndRefusesMore) {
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

TEST(ThreadPool, ExceptionsWithNoWaiterGoToOnError) {
  int errors = 0;
  thread_pool pool(1, {.on_error = [&](std::exception_ptr error) {
                     EXPECT_THROW(std::rethrow_exception(error),
                                  std::range_error);
                     ++errors;
                   }});
  pool.post([] { throw std::range_error("posted"); });
  (void)pool.submit([] { throw std::domain_error("submitted"); });
  pool.shutdown();
  EXPECT_EQ(errors, 1);
}

TEST(ThreadPoolDeathTest, WithoutOnErrorTheyTerminate) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(thread_pool(1).post([] { throw std::range_error("unheard"); }),
               "unheard");
}

TEST(ThreadPool, AnIdlePoolUsesNoProcessorTime) {
  thread_pool pool(4);
  pool.post_after(1h, [] {});
  pool.submit([] {}).get();
  EXPECT_TRUE(eventually([] {
    const std::clock_t before = std::clock();
    std::this_thread::sleep_for(50ms);
    return std::clock() - before < CLOCKS_PER_SEC / 1000;
  }));
}
