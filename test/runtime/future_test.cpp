// Results, exceptions, timed waits and join().

#include "support.h"

TEST(Future, CarriesValuesReferencesAndExceptions) {
  thread_pool pool(1);
  int number = 0;
  EXPECT_EQ(&pool.submit([&]() -> int & { return number; }).get(), &number);
  EXPECT_EQ(pool.submit([] { return std::string("text"); }).get(), "text");
  auto failed = pool.submit([]() -> int { throw std::range_error("no"); });
  EXPECT_THROW(failed.get(), std::range_error);
  EXPECT_FALSE(failed.valid());
  EXPECT_THROW(failed.get(), std::logic_error);
  EXPECT_THROW(future<void>().join(), std::logic_error);
}

TEST(Future, CapturesDieBeforeTheWaitReturns) {
  thread_pool pool(1);
  const auto shared = std::make_shared<int>();
  const auto task = pool.submit([shared] {});
  task.wait();
  EXPECT_EQ(shared.use_count(), 1);
}

TEST(Future, OutlivesItsPool) {
  auto result = thread_pool(1).submit([] { return 4; });
  EXPECT_TRUE(result.ready());
  EXPECT_EQ(result.join(), 4);
}

TEST(Future, TimedWaitsTakeAnyDuration) {
  using std::chrono::hours, std::chrono::system_clock;
  thread_pool pool(1);
  gate busy(pool);
  const auto first = pool.submit(let_others_sleep);
  const auto second = pool.submit(let_others_sleep);
  EXPECT_FALSE(first.wait_for(1ms));
  EXPECT_FALSE(first.wait_for(hours::min()));
  EXPECT_FALSE(first.wait_until(system_clock::now() + 1ms));
  EXPECT_FALSE(first.wait_until(system_clock::time_point::min()));
  busy.open();
  EXPECT_TRUE(first.wait_for(hours::max()));
  EXPECT_TRUE(second.wait_until(system_clock::time_point::max()));
}

TEST(Future, JoinRunsOnlyTheAwaitedTask) {
  std::string order;
  thread_pool pool(1);
  pool.submit([&] {
        pool.post([&] { order += 'a'; });
        auto awaited = pool.submit([&] { order += 'b'; });
        pool.post([&] { order += 'c'; });
        awaited.join();
        order += '.';
      })
      .get();
  pool.shutdown();
  EXPECT_EQ(order, "b.ac");
}

TEST(Future, JoinFromOutsideThePoolOnlyWaits) {
  thread_pool pool(1), other(1);
  const auto thread_of = [&] {
    pool.post(let_others_sleep);
    return pool.submit([] { return std::this_thread::get_id(); }).join();
  };
  const auto worker = thread_of();
  EXPECT_NE(worker, std::this_thread::get_id());
  EXPECT_EQ(other.submit(thread_of).get(), worker);
}

TEST(Future, JoinedTasksDoNotPileUpInTheQueue) {
  // Moving this copies it, so a task holds the token until it is freed.
  struct result {
    const std::shared_ptr<int> token;
  };
  const auto token = std::make_shared<int>();
  const auto make = [&] { return result{token}; };
  thread_pool pool(1);
  const auto pipeline = [&] {
    auto ahead = pool.submit(make);
    for (int i = 0; i < 100; ++i) {
      std::exchange(ahead, pool.submit(make)).join(); // The oldest.
      pool.submit(make).join();                       // The newest.
    }
    return token.use_count();
  };
  EXPECT_EQ(pool.submit(pipeline).get(), 1);
}

static int fibonacci(thread_pool &pool, int n) {
  if (n < 2)
    return n;
  auto a = pool.submit([&pool, n] { return fibonacci(pool, n - 1); });
  auto b = pool.submit([&pool, n] { return fibonacci(pool, n - 2); });
  const int first = n % 2 ? a.join() : b.join();
  return first + (n % 2 ? b.join() : a.join());
}

TEST(Future, RecursiveJoinWorksAtAnySize) {
  for (std::size_t threads : {1u, 2u, 5u}) {
    thread_pool pool(threads);
    EXPECT_EQ(pool.submit([&] { return fibonacci(pool, 18); }).get(), 2584);
  }
}
