// Random workloads of tasks, futures, groups and leases.

#include "dice.h"

#include <algorithm>

namespace {

/// Returns the number of leaves; some report through exceptions.
int random_tree(thread_pool &pool, std::size_t seed, int depth) {
  if (depth == 0)
    return seed % 8 == 0 ? throw 1 : 1;
  dice random(seed);
  std::atomic<int> leaves = 0;
  const auto child = [&] {
    return [&pool, depth, next = random.roll(1 << 30)] {
      return random_tree(pool, next, depth - 1);
    };
  };
  const auto count = [&leaves](auto result) {
    try {
      leaves += result();
    } catch (int thrown) {
      leaves += thrown;
    }
  };
  task_group group(pool);
  auto first = pool.submit(child());
  group.run([&count, second = child()] { count(second); });
  auto third = pool.submit(child());
  if (random.roll(2))
    std::swap(first, third);
  count([&] { return first.join(); });
  count([&] { return third.join(); });
  group.wait();
  return leaves;
}

} // namespace

TEST(Stress, AcceptedTasksRunOnceWhileShutdownRaces) {
  for_seeds(60, [](dice &random) {
    constexpr std::size_t producers = 3, each = 200;
    std::vector<int> accepted(producers * each), ran(producers * each);
    pool_options options;
    if (random.roll(2))
      options.max_queued = 1 + random.roll(8);
    const auto pool = random_pool(random, 1 + random.roll(4), options);
    std::atomic<std::size_t> attempts = 0;
    const auto produce = [&](std::size_t first, dice own) {
      for (std::size_t i = first; i < first + each; ++i, ++attempts) {
        const auto task = [&ran, i] { ++ran[i]; };
        try {
          const std::size_t way = own.roll(3);
          if (way == 0)
            pool->post(task);
          else if (way == 1)
            (void)pool->submit(task);
          accepted[i] = way != 2 || pool->try_post(task);
        } catch (const shutdown_error &) {
          EXPECT_TRUE(pool->stopping());
        }
      }
    };
    std::vector<std::jthread> threads;
    for (std::size_t p = 0; p < producers; ++p)
      threads.emplace_back(produce, p * each, dice(random.roll(1 << 30)));
    for (const auto enough = random.roll(producers * each); attempts < enough;)
      std::this_thread::sleep_for(20us);
    threads.emplace_back([&] { pool->shutdown(); });
    pool->shutdown();
    const std::vector<int> ran_by_then = ran;
    threads.clear();
    EXPECT_EQ(ran_by_then, accepted);
  });
}

TEST(Stress, APoolMayBeDestroyedAsSoonAsItsTaskHasRun) {
  thread_pool submitter(1);
  for_seeds(100, [&](dice &random) {
    std::atomic<bool> ran = false;
    const auto pool = random_pool(random, 2);
    submitter.post(
        [&ran, to = pool.get()] { to->post([&ran] { ran = true; }); });
    EXPECT_TRUE(eventually([&] { return ran.load(); }));
  });
}

TEST(Stress, NoWakeUpIsLost) {
  for_seeds(10, [](dice &random) {
    const auto pool = random_pool(random, 1 + random.roll(3));
    for (int i = 0; i < 200; ++i) {
      random.dawdle();
      dice own(random.roll(1 << 30));
      EXPECT_EQ(pool->submit([&] { return own.dawdle(), i; }).get(), i);
    }
  });
}

TEST(Stress, NestedJoinsNeverStarveOrLoseATask) {
  for_seeds(20, [](dice &random) {
    const auto pool = random_pool(random, 1 + random.roll(5));
    std::vector<future<int>> roots;
    for (int i = 0; i < 3; ++i)
      roots.push_back(pool->submit([&pool, seed = random.roll(1 << 30)] {
        return random_tree(*pool, seed, 5);
      }));
    for (auto &root : roots)
      EXPECT_EQ(root.get(), 243);
  });
}

// At most one task at a time blocks, so a free thread is always left.
TEST(Stress, GuestsNeitherWidenNorNarrowAPool) {
  for_seeds(20, [](dice &random) {
    const std::size_t threads = 2 + random.roll(2);
    std::atomic<std::size_t> inside = 0;
    std::atomic<int> owed = 0;
    std::atomic_flag blocking;
    const auto pool = random_pool(random, threads, {.run_in_waiter = true});
    const auto leaf = [&] {
      EXPECT_LE(++inside, threads);
      std::this_thread::yield();
      --inside;
      --owed;
    };
    const auto visit = [&](dice own) {
      for (int round = 0; round < 40; ++round) {
        int ran = 0;
        task_group group(*pool);
        for (std::size_t i = own.roll(3); i != 0; --i)
          ++owed, group.run(leaf);
        owed += 2;
        group.run([&, way = own.roll(3)] {
          task_group(*pool).run(leaf);
          if (way == 0 && !blocking.test_and_set())
            pool->submit(leaf).get(), blocking.clear();
          else
            pool->post(leaf);
          ++ran;
        });
        EXPECT_NO_THROW(group.wait());
        EXPECT_EQ(ran, 1);
        own.dawdle();
      }
    };
    std::jthread other(visit, dice(random.roll(1 << 30)));
    visit(dice(random.roll(1 << 30)));
    other.join();
    pool->wait_idle();
    EXPECT_EQ(owed, 0);
  });
}

// Tasks wait only for later pools, and the connections meet the formula, so no
// interleaving can deadlock.
TEST(Stress, NoFalseAlarmWithoutACycle) {
  for_seeds(20, [](dice &random) {
    const std::size_t threads = 1 + random.roll(4), held = 1 + random.roll(3);
    resource_pool<int> db(*connections_needed(threads, held), [] { return 0; });
    const std::unique_ptr<thread_pool> pools[] = {
        random_pool(random, 1 + random.roll(4)), random_pool(random, threads),
        random_pool(random, 1 + random.roll(2), {.max_queued = 1})};
    std::atomic<int> finished = 0;
    std::function<void(std::size_t)> hold = [&](std::size_t more) {
      if (more == 0)
        return pools[2]->submit([&] { ++finished; }).get();
      const auto lease = db.acquire();
      ++*lease;
      hold(more - 1);
    };
    task_group group(*pools[0]);
    for (int i = 0; i < 50; ++i)
      group.run([&] { pools[1]->submit([&] { hold(held); }).get(); });
    EXPECT_NO_THROW(group.wait());
    EXPECT_EQ(finished, 50);
  });
}

// Every worker waits at once for a task on a random pool. An oracle works out
// from the same choices whether that is a deadlock. A miss would hang.
TEST(Stress, ErrorsAgreeWithAnOracle) {
  int deadlocks = 0, harmless = 0;
  for_seeds(150, [&](dice &random) {
    struct waiter {
      std::size_t home, target;
    };
    const std::size_t count = 1 + random.roll(4);
    std::vector<std::unique_ptr<thread_pool>> pools;
    std::vector<waiter> waiters;
    std::vector<bool> proceeds(count);
    for (std::size_t p = 0; p < count; ++p) {
      const std::size_t busy = 1 + random.roll(2);
      proceeds[p] = random.roll(4) == 0; // It has a worker to spare.
      pools.push_back(random_pool(random, busy + proceeds[p]));
      for (std::size_t w = 0; w < busy; ++w)
        waiters.push_back({p, random.roll(count)});
    }
    for (std::size_t pass = 0; pass < count; ++pass)
      for (const waiter &each : waiters)
        proceeds[each.home] = proceeds[each.home] || proceeds[each.target];

    std::latch all_running(std::ssize(waiters));
    std::vector<future<bool>> threw;
    for (const waiter &each : waiters)
      threw.push_back(pools[each.home]->submit(
          [&, each, own = dice(random.roll(1 << 30))]() mutable {
            all_running.arrive_and_wait();
            own.dawdle();
            auto awaited = pools[each.target]->submit([] {});
            return !starvation_of([&] { awaited.get(); }).empty();
          }));
    bool any_threw = false;
    for (std::size_t w = 0; w < waiters.size(); ++w)
      if (threw[w].get()) {
        any_threw = true;
        EXPECT_FALSE(proceeds[waiters[w].target]);
      }
    const bool deadlock = std::ranges::count(proceeds, false) != 0;
    EXPECT_EQ(any_threw, deadlock);
    ++(deadlock ? deadlocks : harmless);
  });
  EXPECT_GT(deadlocks, 0);
  EXPECT_GT(harmless, 0);
}

// Waits of every kind with no discipline at all. Errors are expected, a hang is
// not, and nothing may be lost on the way out.
TEST(Stress, ChaosAlwaysEnds) {
  for_seeds(30, [](dice &random) {
    resource_pool<int> db(2, [] { return 0; });
    std::atomic<int> accepted = 0, ended = 0;
    const std::unique_ptr<thread_pool> pools[] = {
        random_pool(random, 1 + random.roll(3)),
        random_pool(random, 1 + random.roll(3), {.max_queued = 2})};
    std::function<void(dice &, int)> spawn = [&](dice &own, int depth) {
      ++accepted;
      future<void> child;
      const auto body = [&, depth, seed = own.roll(1 << 30)] {
        dice next(seed);
        for (int i = 0; depth > 0 && i < 2; ++i)
          starvation_of([&] {
            const auto lease = next.roll(2) ? db.acquire(1 + next.roll(2))
                                            : db.try_acquire_for(10us);
            spawn(next, depth - 1);
          });
        ++ended;
      };
      if (!starvation_of([&] {
             child = pools[own.roll(2)]->submit(body);
           }).empty())
        ++ended;
      else if (const std::size_t way = own.roll(3); way != 0)
        way == 1 ? child.get() : child.join();
    };
    for (int i = 0; i < 6; ++i)
      EXPECT_NO_THROW(spawn(random, 3));
    EXPECT_TRUE(eventually([&] {
      const int seen = ended;
      return seen == accepted;
    })) << describe_waits();
    EXPECT_EQ(db.available(), 2u);
  });
}
