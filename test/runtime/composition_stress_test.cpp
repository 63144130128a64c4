// Random workloads of continuations, coroutines, loops, moving leases and the
// ways to stop.

#include "dice.h"

#include <pooltidy/asio.h>

namespace {

using pool_pair = std::array<std::unique_ptr<thread_pool>, 2>;

pool_pair random_pools(dice &random, const pool_options &options = {}) {
  return {random_pool(random, 1 + random.roll(3), options),
          random_pool(random, 1 + random.roll(3), options)};
}

future<int> random_graph(const pool_pair &pools, std::size_t seed, int depth);

future<int> await_halves(const pool_pair &pools, std::size_t seed, int depth) {
  dice random(seed);
  co_await *pools[random.roll(2)];
  auto first = random_graph(pools, random.roll(1 << 30), depth);
  const int second = co_await random_graph(pools, random.roll(1 << 30), depth);
  co_await *pools[random.roll(2)];
  co_return second + co_await first;
}

/// Counts its 2^depth leaves, and never blocks.
future<int> random_graph(const pool_pair &pools, std::size_t seed, int depth) {
  dice random(seed);
  thread_pool &pool = *pools[random.roll(2)];
  if (depth == 0)
    return pool.submit([random]() mutable { return random.dawdle(), 1; });
  if (random.roll(2))
    return await_halves(pools, random.roll(1 << 30), depth - 1);
  return when_all(random_graph(pools, random.roll(1 << 30), depth - 1),
                  random_graph(pools, random.roll(1 << 30), depth - 1))
      .then(pool, [](auto n) { return std::get<0>(n) + std::get<1>(n); });
}

} // namespace

// Only the first pool's workers wait, and they join, so nothing can starve.
TEST(Stress, GraphsAreJoinedWithNoFalseAlarm) {
  for_seeds(40, [](dice &random) {
    const pool_pair pools = random_pools(random);
    std::vector<future<int>> roots;
    for (int i = 0; i < 3; ++i)
      roots.push_back(pools[0]->submit([&, seed = random.roll(1 << 30)] {
        return random_graph(pools, seed, 4).join();
      }));
    roots.push_back(random_graph(pools, random.roll(1 << 30), 4));
    (void)describe_waits();
    EXPECT_EQ(when_all(std::move(roots)).get(), std::vector(4, 16));
  });
}

// Errors are expected, a hang is not.
TEST(Stress, BlockingOnGraphsAlwaysEnds) {
  int starved = 0;
  for_seeds(40, [&](dice &random) {
    const pool_pair pools = random_pools(random);
    std::vector<future<bool>> roots;
    for (int i = 0; i < 6; ++i)
      roots.push_back(
          pools[random.roll(2)]->submit([&, seed = random.roll(1 << 30)] {
            auto graph = random_graph(pools, seed, 3);
            return starvation_of([&] {
                     EXPECT_EQ(seed % 2 ? graph.get() : graph.join(), 8);
                   })
                .empty();
          }));
    for (auto &root : roots)
      starved += !root.get();
    shutdown_together(*pools[0], *pools[1]);
  });
  EXPECT_GT(starved, 0);
}

TEST(Stress, EveryWayToStopAccountsForEveryTask) {
  for_seeds(60, [](dice &random) {
    std::atomic<std::size_t> accepted = 0, ran = 0;
    pool_options options{.max_queued = 1 + random.roll(20)};
    if (random.roll(2))
      options.when_full = full_queue::run_in_caller;
    const pool_pair pools = random_pools(random, options);
    std::function<void(std::size_t, int)> spawn = [&](std::size_t seed,
                                                      int depth) {
      dice own(seed);
      for (int i = 0; depth > 0 && i < 3; ++i) {
        const auto task = [&, depth, next = own.roll(1 << 30)] {
          ++ran;
          spawn(next, depth - 1);
        };
        thread_pool &to = *pools[own.roll(2)];
        try {
          if (const std::size_t way = own.roll(3); way == 0)
            to.post(task);
          else if (way == 1)
            (void)to.submit(task);
          else
            to.post_after(own.roll(200) * 1us, task);
          ++accepted;
        } catch (const shutdown_error &) {
          EXPECT_TRUE(to.stopping());
        }
      }
    };
    spawn(random.roll(1 << 30), 4);
    random.dawdle();
    std::size_t dropped = 0;
    if (random.roll(2))
      dropped = shutdown_together(*pools[0], *pools[1]);
    for (const auto &pool : pools) {
      (void)pool->shutdown_for(random.roll(100) * 1us);
      dropped += random.roll(2) ? pool->shutdown_now() : pool->shutdown();
    }
    EXPECT_EQ(ran + dropped, accepted);
  });
}

TEST(Stress, PoolsThatStopTogetherRefuseNothingOfEachOthers) {
  for_seeds(60, [](dice &random) {
    std::atomic<int> left = 400;
    const pool_pair pools = random_pools(random);
    std::function<void(std::size_t)> bounce = [&](std::size_t to) {
      if (--left > 0) {
        EXPECT_NO_THROW(pools[to]->post(bounce, 1 - to));
      }
    };
    bounce(0);
    bounce(1);
    shutdown_together(*pools[0], *pools[1]);
    EXPECT_EQ(left, -1);
  });
}

TEST(Stress, GraphsEndWhenTheirTasksAreDropped) {
  for_seeds(40, [](dice &random) {
    error_log log;
    const pool_pair pools = random_pools(random, {.on_error = log.handler()});
    auto graph = await_halves(pools, random.roll(1 << 30), 4);
    random.dawdle();
    pools[0]->shutdown_now();
    pools[1]->shutdown_now();
    try {
      EXPECT_EQ(graph.get(), 32);
    } catch (const shutdown_error &error) {
      EXPECT_TRUE(contains(error.what(), "shut"));
    }
  });
}

TEST(Stress, CancelledGroupsAndLoopsLeaveNothingRunning) {
  for_seeds(30, [](dice &random) {
    error_log log;
    std::atomic<int> inside = 0;
    const auto pool =
        random_pool(random, 1 + random.roll(4), {.on_error = log.handler()});
    task_group group(*pool, on_failure::cancel_rest);
    const std::size_t failing = random.roll(20);
    for (std::size_t i = 0; i < 20; ++i)
      group.run([&, i](const std::stop_token &stop) {
        std::vector<int> turns(30);
        ++inside;
        parallel_for(*pool, turns,
                     [&](int &each) { each = !stop.stop_requested(); });
        --inside;
        if (i % 10 == failing % 10)
          fail_with("no");
      });
    EXPECT_THROW(group.wait(), std::range_error);
    EXPECT_EQ(inside, 0);
  });
}

// Leases go to tasks that need nothing more, so no interleaving can deadlock.
TEST(Stress, MovingLeasesAreNeverSharedOrLost) {
  for_seeds(20, [](dice &random) {
    const std::size_t capacity = 2 + random.roll(3);
    resource_pool<int> db(capacity, make_resource,
                          {.on_demand = random.roll(2) == 0,
                           .check = [](int &uses) { return uses < 5; }});
    const pool_pair pools = random_pools(random);
    const auto use = [&](dice own) -> future<void> {
      co_await *pools[0];
      auto held = own.roll(2) ? db.acquire(1 + own.roll(2))
                              : db.try_acquire_for(own.roll(100) * 1us);
      if (!held)
        co_return;
      EXPECT_LE(++*held, 5);
      if (own.roll(2)) {
        asio_executor(*pools[1]).execute(
            [moved = std::move(held)] { ++*moved; });
        co_return;
      }
      co_await *pools[1];
      own.dawdle();
      if (own.roll(4) == 0)
        held.discard();
    };
    std::vector<future<void>> users;
    for (int i = 0; i < 60; ++i)
      users.push_back(use(dice(random.roll(1 << 30))));
    EXPECT_NO_THROW(when_all(std::move(users)).get());
    pools[1]->wait_idle();
    EXPECT_EQ(db.available(), capacity);
  });
}

TEST(Stress, ATimerNeverRunsAfterCancelAndWait) {
  thread_pool pool(2);
  for_seeds(100, [&](dice &random) {
    const auto runs = std::make_unique<int>();
    const timer beat =
        pool.post_every(20us, [count = runs.get()] { ++*count; });
    std::this_thread::sleep_for(random.roll(200) * 1us);
    EXPECT_TRUE(beat.cancel_and_wait());
  });
}
