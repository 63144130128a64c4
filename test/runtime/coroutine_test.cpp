// co_await on pools and futures, in the runtime's coroutines and in others.

#include "support.h"

#include <coroutine>

namespace {

task_local<int> visitor;

int current_visitor() { return visitor.get() ? *visitor.get() : 0; }

/// A coroutine type that the runtime knows nothing about.
struct detached {
  struct promise_type {
    detached get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::terminate(); }
  };
};

/// An awaiter that it knows nothing about.
struct park : std::suspend_always {
  std::coroutine_handle<> &into;
  void await_suspend(std::coroutine_handle<> rest) { into = rest; }
};

future<int> awaited_fibonacci(thread_pool &pool, int n) {
  co_await pool;
  if (n < 2)
    co_return n;
  auto first = awaited_fibonacci(pool, n - 1);
  const int second = co_await awaited_fibonacci(pool, n - 2);
  co_return second + co_await first;
}

} // namespace

TEST(Coroutine, NestsOnAPoolOfAnySize) {
  for (std::size_t threads : {1u, 3u}) {
    thread_pool pool(threads);
    EXPECT_EQ(awaited_fibonacci(pool, 10).get(), 55);
    EXPECT_EQ(
        pool.submit([&] { return awaited_fibonacci(pool, 10).join(); }).get(),
        55);
  }
}

TEST(Coroutine, GoesOnOnItsPoolAndGetsExceptions) {
  thread_pool pool(1), other(1);
  const auto worker = pool.submit(detail::system_thread_id).get();
  const auto run = [&]() -> future<void> {
    co_await pool;
    EXPECT_EQ(detail::system_thread_id(), worker);
    co_await other.submit(let_others_sleep);
    EXPECT_EQ(detail::system_thread_id(), worker);
    co_await other.submit(fail_with, "no");
  };
  EXPECT_THROW(run().get(), std::range_error);
  pool.shutdown();
  EXPECT_THROW(run().get(), shutdown_error);
}

TEST(Coroutine, CarriesTaskLocalsAndLeavesNoneBehind) {
  thread_pool pool(1);
  std::coroutine_handle<> parked;
  const auto run = [&]() -> future<int> {
    const auto scope = visitor.set(current_visitor() + 1);
    co_await park{{}, parked};
    co_await pool;
    const int child = co_await pool.submit(current_visitor);
    co_return 10 * child + current_visitor();
  };
  future<int> result;
  {
    const auto scope = visitor.set(6);
    result = run();
    EXPECT_EQ(current_visitor(), 6);
  }
  parked.resume();
  EXPECT_EQ(current_visitor(), 0);
  EXPECT_EQ(result.get(), 77);
  EXPECT_EQ(pool.submit(current_visitor).get(), 0);
}

TEST(Coroutine, OfAnotherTypeCarriesTaskLocalsAndLeases) {
  resource_pool<int> db(1, make_resource);
  thread_pool pool(1), other(1);
  int seen = 0;
  const auto run = [&]() -> detached {
    const auto held = db.acquire();
    co_await other.submit(let_others_sleep);
    co_await pool;
    seen = co_await other.submit([] { return let_others_sleep(), 1; });
    seen += current_visitor();
  };
  {
    const auto scope = visitor.set(6);
    run();
  }
  const auto next = db.acquire();
  EXPECT_EQ(seen, 7);
}

TEST(Coroutine, DestroyedWhileSuspendedFailsItsFuture) {
  std::coroutine_handle<> parked;
  const auto run = [&]() -> future<void> {
    const auto scope = visitor.set(1);
    co_await park{{}, parked};
  };
  auto result = run();
  const auto scope = visitor.set(2);
  parked.destroy();
  EXPECT_EQ(current_visitor(), 2);
  EXPECT_THROW(result.get(), std::logic_error);
}

TEST(Coroutine, IsNotDroppedOnceItHasBegun) {
  std::latch started(1);
  thread_pool pool(1);
  pool.post([&](std::stop_token stop) {
    started.count_down();
    await_stop(std::move(stop));
  });
  started.wait();
  auto leaf = awaited_fibonacci(pool, 1);
  EXPECT_EQ(pool.shutdown_now(), 0u);
  EXPECT_EQ(leaf.get(), 1);
}

TEST(Coroutine, ABlockingWaitForOneOnTheSamePoolThrows) {
  thread_pool pool(1);
  const std::string error = starvation_of(
      [&] { pool.submit([&] { awaited_fibonacci(pool, 3).get(); }).get(); });
  EXPECT_TRUE(contains(error, "for the coroutine at " __FILE__)) << error;
}

// The waiter is asleep by the time that the coroutine turns to its pool.
TEST(Coroutine, CanCompleteADeadlockBySuspending) {
  thread_pool pool(1), other(1);
  for (const bool through_a_task : {false, true}) {
    const auto run = [&]() -> future<void> {
      co_await other;
      EXPECT_TRUE(eventually([&] { return pool.activity().blocked == 1; }));
      if (through_a_task)
        co_await pool.submit([] {});
      else
        co_await pool;
    };
    EXPECT_THROW(pool.submit([&] { run().get(); }).get(), starvation_error);
    other.wait_idle();
    pool.wait_idle();
    other.wait_idle();
    EXPECT_NO_THROW(pool.submit([&] { run().join(); }).get());
  }
}

TEST(Coroutine, HoldsItsLeaseFromThreadToThread) {
  resource_pool<int> db(1, make_resource);
  thread_pool pool(1);
  const auto run = [&](bool again) -> future<void> {
    const auto held = db.acquire();
    co_await pool;
    again ? (void)db.acquire() : let_others_sleep();
  };
  EXPECT_THROW(run(true).get(), starvation_error);
  auto harmless = run(false);
  EXPECT_NO_THROW((void)db.acquire());
  const auto behind_us = [&] {
    (void)run(false);
    (void)db.acquire();
  };
  EXPECT_THROW(pool.submit(behind_us).get(), starvation_error);
  pool.shutdown();
}
