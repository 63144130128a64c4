// pooltidy's own runtime: get() blocks, while join() and groups run the awaited work.
// RUN: %check_pooltidy %s

#include <future>
#include <latch>
#include <boost/asio/post.hpp>
#include <pooltidy/asio.h>
#include <pooltidy/runtime.h>

static void getBlocks() {
  pooltidy::thread_pool pool(1, {.name = "render"});
  pool.post([&] {
    auto child = pool.submit([] { return 1; });
    child.get();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
}

static void joinAndGroupsNest() {
  pooltidy::thread_pool pool(1);
  pool.post([&] {
    pool.submit([] { return 1; }).join();
    pooltidy::task_group group(pool);
    group.run([] {});
    group.wait();
    group.run([] {});
  });
}

static void joinAcrossPoolsBlocks() {
  pooltidy::thread_pool front(1), back(1);
  auto page = front.submit([&] {
    auto rows = back.submit([&] { front.submit([] {}).join(); });
    rows.join();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'front' (1 thread) waits for work that in turn waits for this pool [pool-nested-wait]
  });
  page.get();
}

static void cachedPoolHasALimit() {
  std::latch meeting(3);
  pooltidy::thread_pool pool(pooltidy::cached{2});
  for (int i = 0; i < 3; ++i)
    pool.post([&] {
      meeting.arrive_and_wait();
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 3 tasks must meet here, but 'pool' has 2 threads [pool-barrier-starvation]
    });
}

static void ownFullQueueOverflows() {
  pooltidy::thread_pool pool(1, {.max_queued = 2});
  pool.post([&] {
    for (int i = 0; i < 8; ++i)
      pool.post([] {});
  });
}

static void shutdownFromInside() {
  pooltidy::thread_pool pool(4);
  pool.post([&] {
    pool.shutdown();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (4 threads) waits for the whole pool, itself included [pool-nested-wait]
  });
}

static pooltidy::task_local<int> user;
static bool granted;

static void valuesAreCarried() {
  pooltidy::thread_pool pool(2);
  const auto scope = user.set(7);
  pool.post([] { granted = user.get(); });
  std::async(pooltidy::with_task_locals([] { granted = user.get(); })).get();
  std::async([] { granted = user.get(); }).get();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: new thread reads thread-local 'user', which is set only on the submitting thread [pool-thread-local-lost]
}

static void nestedLeases() {
  pooltidy::resource_pool<int> db(2, [] { return 0; });
  pooltidy::thread_pool pool(2);
  for (int i = 0; i < 8; ++i)
    pool.post([&] {
      const auto first = db.acquire();
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
      const auto second = db.acquire();
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'db' has 2 connections, but 2 threads holding 2 each need 3 [pool-undersized-connections]
    });
}

static void leasesTakenTogether() {
  pooltidy::resource_pool<int> db(2, [] { return 0; });
  pooltidy::thread_pool pool(2);
  for (int i = 0; i < 8; ++i)
    pool.post([&] {
      auto both = db.acquire(2);
      both.release();
      const auto one = db.acquire();
      const auto maybe = db.try_acquire_for(std::chrono::milliseconds(1));
    });
}

static void waitIdleFromInside() {
  pooltidy::thread_pool pool(1);
  pool.post([&] {
    pool.wait_idle();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for {{.*}} [pool-nested-wait]
  });
  pool.post([&] { (void)pool.shutdown_for(std::chrono::seconds(1)); });
}

static void load(std::stop_token, pooltidy::thread_pool *from) {
  from->submit([] {}).get();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
}

static void argumentsReachTheTask() {
  pooltidy::thread_pool pool(1);
  pool.post(load, &pool);
}

static pooltidy::future<int> fetch(pooltidy::thread_pool &on) {
  return on.submit([] { return 1; });
}

static void futureFromAFunction() {
  pooltidy::thread_pool pool(1);
  pool.post([&] {
    fetch(pool).get();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
}

static void compositionCuresTheWait() {
  pooltidy::thread_pool pool(1);
  pool.post([&] {
    (void)fetch(pool).then(pool, [](int) {});
    pooltidy::when_all(fetch(pool), fetch(pool)).then(pool, [](auto) {}).join();
    pooltidy::parallel_for(pool, 0, 8, [&](int) {
      pooltidy::parallel_for(pool, 0, 8, [](int) {});
    });
  });
}

static void continuationBlocks() {
  pooltidy::thread_pool pool(1), other(1);
  (void)fetch(other).then(pool, [&](int) {
    fetch(pool).get();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
}

static void waitForAContinuation() {
  pooltidy::thread_pool pool(1), other(1);
  pool.post([&] {
    fetch(other).then(pool, [](int) {}).get();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for {{.*}} [pool-nested-wait]
  });
}

static void waitForAll() {
  pooltidy::thread_pool pool(1), other(1);
  pool.post([&] {
    pooltidy::when_all(fetch(other), fetch(pool)).get();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for {{.*}} [pool-nested-wait]
  });
}

static void loopBodyBlocks() {
  pooltidy::thread_pool pool(1);
  pool.post([&] {
    pooltidy::parallel_for(pool, 0, 8, [&](int) {
      fetch(pool).get();
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
    });
  });
}

static void loopFromOutsideLeavesAWorker() {
  pooltidy::thread_pool pool(2);
  pooltidy::parallel_for(pool, 0, 8, [&](int) { fetch(pool).get(); });
}

static void loopInATaskFillsThePool() {
  pooltidy::thread_pool pool(3);
  pool.post([&] {
    std::vector<int> rows(8);
    pooltidy::parallel_for(pool, rows, [&](int &row) {
      row = fetch(pool).get();
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (3 threads) waits for a task queued on the same pool [pool-nested-wait]
    });
  });
}

static pooltidy::future<int> awaits(pooltidy::thread_pool &on) {
  co_await on;
  co_return co_await fetch(on);
}

static pooltidy::future<int> blocks(pooltidy::thread_pool &on,
                                    pooltidy::thread_pool &other) {
  co_await on;
  fetch(other).get();
  co_return fetch(on).get();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
}

static void coroutinesThatAwait() {
  pooltidy::thread_pool pool(1);
  awaits(pool).get();
  fetch(pool).get();
  pool.post([&] { awaits(pool).join(); });
}

static void coroutineThatBlocks() {
  pooltidy::thread_pool pool(1), other(1);
  other.post([&] { (void)blocks(pool, other); });
}

static void waitForACoroutine() {
  pooltidy::thread_pool pool(1);
  pool.post([&] {
    awaits(pool).get();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
}

static void asioHandlerBlocks() {
  pooltidy::thread_pool pool(1);
  boost::asio::post(pooltidy::asio_executor(pool), [&] {
    fetch(pool).get();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
}

static void leasesMovedOrDiscarded() {
  pooltidy::resource_pool<int> db(2, [] { return 0; }, {.on_demand = true});
  pooltidy::thread_pool pool(2);
  for (int i = 0; i < 8; ++i)
    pool.post([&] {
      auto first = db.acquire();
      {
        const auto moved = std::move(first);
      }
      auto second = db.acquire();
      second.discard();
      const auto third = db.acquire();
    });
}

int main() {
  getBlocks();
  joinAndGroupsNest();
  joinAcrossPoolsBlocks();
  cachedPoolHasALimit();
  ownFullQueueOverflows();
  shutdownFromInside();
  valuesAreCarried();
  nestedLeases();
  leasesTakenTogether();
  waitIdleFromInside();
  argumentsReachTheTask();
  futureFromAFunction();
  compositionCuresTheWait();
  continuationBlocks();
  waitForAContinuation();
  waitForAll();
  loopBodyBlocks();
  loopFromOutsideLeavesAWorker();
  loopInATaskFillsThePool();
  coroutinesThatAwait();
  coroutineThatBlocks();
  waitForACoroutine();
  asioHandlerBlocks();
  leasesMovedOrDiscarded();
}
