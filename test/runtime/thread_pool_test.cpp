// Sizes, ordering and the kinds of callable.

#include "support.h"

#include <array>
#include <ctime>
#include <numeric>

#include <malloc.h>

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

// Each worker takes a role: one keeps its own queue full, one waits for a
// child, and the third is the only one that can run either's tasks.
TEST(ThreadPool, NoWorkersQueueIsPassedOverForEver) {
  std::array roles{0, 1, 2};
  do {
    std::atomic<bool> answered = false;
    std::latch all(3), asked(1), streaming(1);
    thread_pool pool(3, {.max_queued = 4});
    for (const int role : roles)
      pool.post([&, role] {
        all.arrive_and_wait();
        if (role == 0) {
          for (int i = 0; !answered; ++i) {
            pool.post([] { std::this_thread::sleep_for(100us); });
            if (i == 2)
              streaming.count_down();
          }
        } else if (role == 1) {
          streaming.wait();
          auto child = pool.submit([] {});
          asked.count_down();
          child.get();
          answered = true;
        } else {
          asked.wait();
        }
      });
    pool.wait_idle();
    EXPECT_TRUE(answered);
  } while (std::ranges::next_permutation(roles).found);
}

TEST(ThreadPool, PassesCopiesOfArguments) {
  int total = 0;
  thread_pool pool(1);
  const auto add = [](int &to, std::unique_ptr<int> more) {
    return to += *more;
  };
  pool.post(add, std::ref(total), std::make_unique<int>(2));
  EXPECT_EQ(pool.submit(add, std::ref(total), std::make_unique<int>(3)).get(),
            5);
  gate busy(pool);
  std::string text = "four";
  auto length = pool.submit(&std::string::size, text);
  text.clear();
  busy.open();
  EXPECT_EQ(length.get(), 4u);
}

TEST(ThreadPool, EverySizeOfTaskFitsItsBlock) {
  for (std::size_t bytes = 1; bytes <= 4096; ++bytes) {
    const auto size = detail::size_class::of(bytes);
    ASSERT_LT(size.index, size.count);
    ASSERT_GE(size.bytes(), bytes);
    ASSERT_EQ(detail::size_class::of(size.bytes()).index, size.index);
  }
}

TEST(ThreadPool, TheMemoryOfABurstComesBack) {
  if (sanitized)
    GTEST_SKIP() << "a sanitizer has its own heap";
  const auto in_use = [] { return mallinfo2().uordblks + mallinfo2().hblkhd; };
  thread_pool pool(2);
  const std::size_t before = in_use();
  gate busy(pool);
  pool.submit([&] {
        for (int i = 0; i < 60'000; ++i)
          pool.post([ballast = std::array<char, 1000>()] { (void)ballast; });
      })
      .get();
  busy.open();
  pool.wait_idle();
  EXPECT_LT(in_use(), before + (24 << 20));
}
