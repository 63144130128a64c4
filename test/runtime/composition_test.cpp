// then, when_all and parallel_for.

#include "support.h"

#include <algorithm>
#include <climits>

TEST(Then, PassesOnResultsAndSkipsToTheEndOnAnException) {
  thread_pool pool(1), other(1);
  auto first = pool.submit([] { return std::make_unique<int>(2); });
  auto last = first.then(other, [](std::unique_ptr<int> n) { return *n * 3; });
  EXPECT_FALSE(first.valid());
  EXPECT_THROW((void)first.then(pool, [](auto) {}), std::logic_error);
  EXPECT_EQ(last.get(), 6);
  auto failed = pool.submit(fail_with, "no").then(pool, [] { ADD_FAILURE(); });
  EXPECT_THROW(failed.get(), std::range_error);
}

TEST(Then, ARefusalLeavesTheFutureAsItWas) {
  thread_pool pool(1);
  auto result = pool.submit([] { return 1; });
  pool.shutdown();
  EXPECT_THROW((void)result.then(pool, [](int) {}), shutdown_error);
  EXPECT_EQ(result.get(), 1);
}

TEST(Then, IsWorkThatAShutdownFinishes) {
  thread_pool first(1);
  future<int> result;
  {
    thread_pool second(1);
    result = first.submit(let_others_sleep).then(second, [] { return 1; });
  }
  EXPECT_TRUE(result.ready());
  EXPECT_EQ(result.get(), 1);
}

TEST(Then, ALongChainIsJoinedOnOneThread) {
  thread_pool pool(1);
  const auto count = [&] {
    auto total = pool.submit([] { return 0; });
    for (int i = 0; i < 20'000; ++i)
      total = total.then(pool, [](int n) { return n + 1; });
    EXPECT_THROW(total.get(), starvation_error);
    return total.join();
  };
  EXPECT_EQ(pool.submit(count).get(), 20'000);
}

TEST(Then, DeadlockIsFoundBeforeTheContinuationIsQueued) {
  thread_pool pool(1), other(1);
  gate busy(other);
  pool.submit([&] {
        auto later = other.submit([] {}).then(pool, [] {});
        EXPECT_TRUE(contains(starvation_of([&] { later.get(); }), "to run on"));
        busy.open();
        later.join();
      })
      .get();
}

TEST(Then, APoolCannotBeAwaitedByWhatItsContinuationNeeds) {
  thread_pool pool(1), other(1);
  const auto wait = [&] {
    (void)pool.submit([] {}).then(other, [] {});
    other.wait_idle();
  };
  EXPECT_THROW(pool.submit(wait).get(), starvation_error);
}

TEST(WhenAll, GivesATupleOrAVectorInOrder) {
  thread_pool pool(2);
  int number = 0;
  auto [text, nothing, reference] =
      when_all(pool.submit([] { return std::string("text"); }),
               pool.submit(let_others_sleep),
               pool.submit([&]() -> int & { return number; }))
          .get();
  EXPECT_EQ(text, "text");
  EXPECT_EQ(&reference, &number);
  std::vector<future<int>> squares;
  for (int i = 1; i <= 3; ++i)
    squares.push_back(pool.submit([](int n) { return n * n; }, i));
  EXPECT_EQ(when_all(std::move(squares)).get(), (std::vector{1, 4, 9}));
  EXPECT_TRUE(when_all(std::vector<future<void>>()).ready());
  EXPECT_THROW((void)when_all(pool.submit([] {}), future<int>()),
               std::logic_error);
}

TEST(WhenAll, CuresANestedWait) {
  thread_pool pool(1);
  const auto both = [&] {
    return when_all(pool.submit([] { return 1; }),
                    pool.submit([] { return 2; }))
        .then(pool, [](auto n) { return std::get<0>(n) + std::get<1>(n); });
  };
  EXPECT_EQ(pool.submit(both).get().get(), 3);
  EXPECT_EQ(pool.submit([&] { return both().join(); }).get(), 3);
  EXPECT_THROW(pool.submit([&] { both().get(); }).get(), starvation_error);
}

TEST(WhenAll, JoinRunsWhatItCanBeforeItWaits) {
  std::latch local_part(1);
  thread_pool pool(1), other(1);
  pool.submit([&] {
        when_all(other.submit([&] { local_part.wait(); }), pool.submit([&] {
          local_part.count_down();
        })).join();
      })
      .get();
}

TEST(ParallelFor, TakesEachTurnOnceAndNests) {
  for (std::size_t threads : {1u, 3u}) {
    thread_pool pool(threads);
    std::vector<std::vector<int>> rows(20, std::vector<int>(50));
    const auto fill = [&] {
      parallel_for(pool, rows, [&](std::vector<int> &row) {
        parallel_for(pool, 0, row.size(), [&](std::size_t i) { ++row[i]; });
      });
    };
    fill();
    pool.submit(fill).get();
    EXPECT_EQ(std::ranges::count(rows, std::vector<int>(50, 2)), 20);
  }
}

TEST(ParallelFor, TakesAnyRangeOfIntegers) {
  thread_pool pool(2);
  const auto sum = [&](auto first, auto last) {
    std::atomic<long> total = 0;
    parallel_for(pool, first, last, [&](auto i) { total += i; });
    return total.load();
  };
  EXPECT_EQ(sum(5, 5), 0);
  EXPECT_EQ(sum(5, 2), 0);
  EXPECT_EQ(sum(-3, 2), -5);
  EXPECT_EQ(sum(INT_MAX - 1, INT_MAX), INT_MAX - 1);
  EXPECT_EQ(sum(std::int8_t{-128}, std::int8_t{127}), -255);
}

TEST(ParallelFor, UsesAsManyThreadsAsThePoolHasAndNeedsNone) {
  thread_pool pool(3);
  std::latch all(3);
  parallel_for(pool, 0, 3, [&](int) { all.arrive_and_wait(); });
  const gate a(pool), b(pool), c(pool);
  int turns = 0;
  parallel_for(pool, 0, 100, [&](int) { ++turns; });
  EXPECT_EQ(turns, 100);
}

TEST(ParallelFor, StopsAtAnException) {
  thread_pool pool(2);
  const auto body = [](int i) {
    i == 0 ? fail_with("no") : let_others_sleep();
  };
  std::atomic<int> turns = 0;
  EXPECT_THROW(parallel_for(pool, 0, 400, [&](int i) { ++turns, body(i); }),
               std::range_error);
  EXPECT_LT(turns, 400);
  pool.shutdown();
  EXPECT_THROW(parallel_for(pool, 0, 1, body), shutdown_error);
}

TEST(ParallelFor, ItsWaitTakesPartInDetection) {
  resource_pool<int> db(1, make_resource);
  error_log log; // Both the loop and its turn may be made to throw.
  thread_pool pool(2, {.on_error = log.handler()});
  std::latch both(2);
  const auto held = db.acquire();
  const auto caller = std::this_thread::get_id();
  const auto body = [&](int) {
    both.arrive_and_wait();
    if (std::this_thread::get_id() != caller)
      (void)db.acquire();
  };
  EXPECT_THROW(parallel_for(pool, 0, 2, body), starvation_error);
}

TEST(ParallelFor, SharesARunOfSlowTurnsWhereverItLies) {
  thread_pool pool(2);
  for (const int first : {0, 70, 270}) {
    std::latch both(2);
    parallel_for(pool, 0, 400, [&](int i) {
      if (i != first && i != first + 5)
        return;
      both.count_down();
      ASSERT_TRUE(eventually([&] { return both.try_wait(); }));
    });
  }
}

TEST(ParallelFor, AnInnerLoopIsSharedOnceTheOuterRunsOutOfTurns) {
  thread_pool pool(2);
  std::vector<int> calls(6400);
  std::latch begun(1);
  std::atomic<bool> shared = false;
  parallel_for(pool, 0, 2, [&](int row) {
    if (row != 0)
      return begun.wait();
    const auto owner = std::this_thread::get_id();
    parallel_for(pool, calls, [&](int &each) {
      ++each;
      if (std::this_thread::get_id() != owner)
        shared = true;
      if (&each == &calls[0]) {
        begun.count_down();
        EXPECT_TRUE(eventually(
            [] { return detail::this_thread().full_loop->cancelled(); }));
      } else if (&each == &calls[1000]) {
        EXPECT_TRUE(eventually([&] { return shared.load(); }));
      }
    });
  });
  EXPECT_TRUE(shared);
  EXPECT_EQ(std::ranges::count(calls, 1), 6400);
}
