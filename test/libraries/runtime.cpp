// pooltidy's own runtime: get() blocks, while join() and groups run the awaited work.
// RUN: %check_pooltidy %s

#include <future>
#include <latch>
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

static void ownFullQueue() {
  pooltidy::thread_pool pool(1, {.max_queued = 2});
  pool.post([&] {
    for (int i = 0; i < 8; ++i)
      pool.post([] {});
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) can block submitting to the same pool when its queue is full [pool-nested-wait]
  });
}

static void roomInTheQueue() {
  pooltidy::thread_pool pool(1, {.max_queued = 16});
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

int main() {
  getBlocks();
  joinAndGroupsNest();
  joinAcrossPoolsBlocks();
  cachedPoolHasALimit();
  ownFullQueue();
  roomInTheQueue();
  shutdownFromInside();
  valuesAreCarried();
  nestedLeases();
  leasesTakenTogether();
}
