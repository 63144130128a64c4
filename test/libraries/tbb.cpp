// oneTBB: its own waits run queued tasks, and every other wait holds a thread.
// RUN: %check_pooltidy %s

#include "../checks/Inputs/connections.h"
#include "../checks/Inputs/pool.h"
#include <execution>
#include <future>
#include <latch>
#include <tbb/concurrent_queue.h>
#include <tbb/enumerable_thread_specific.h>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_for_each.h>
#include <tbb/parallel_invoke.h>
#include <tbb/parallel_reduce.h>
#include <tbb/queuing_mutex.h>
#include <tbb/spin_rw_mutex.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>
#include <tbb/task_scheduler_observer.h>
#include <vector>

static void groupsNest() {
  tbb::task_arena arena(1);
  arena.execute([&] {
    tbb::task_group outer;
    outer.run([&] {
      tbb::task_group inner;
      inner.run([] {});
      inner.wait();
      arena.execute([] { tbb::parallel_invoke([] {}, [] {}); });
      tbb::parallel_for(0, 8, [](int) { tbb::parallel_for(0, 8, [](int) {}); });
    });
    outer.wait();
  });
}

static void futureBlocks() {
  tbb::task_arena arena(1);
  arena.execute([] {
    tbb::task_group group;
    std::promise<void> done;
    group.run([&] { done.set_value(); });
    done.get_future().get();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'arena' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
    group.wait();
  });
}

static void queueBlocks() {
  tbb::task_arena arena(1);
  arena.execute([] {
    tbb::task_group group;
    tbb::concurrent_bounded_queue<int> results;
    group.run([&] { results.push(1); });
    int result;
    results.pop(result);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'arena' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
    group.wait();
  });
}

static void ownGroup() {
  tbb::task_arena arena(2);
  arena.execute([] {
    tbb::task_group group;
    group.run([&] {
      group.wait();
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'arena' (2 threads) waits for the whole pool, itself included [pool-nested-wait]
    });
    group.wait();
  });
}

static void spawnedOutsideIsolation() {
  tbb::task_arena arena(1);
  arena.execute([] {
    tbb::task_group group;
    group.run([] {});
    tbb::this_task_arena::isolate([&] {
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'arena' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
      group.wait();
    });
  });
}

static void reservedSlotHasNoWorker() {
  tbb::task_arena arena(2);
  std::latch finished(1);
  arena.enqueue([&] {
    std::latch child(1);
    arena.enqueue([&] { child.count_down(); });
    child.wait();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'arena' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
    finished.count_down();
  });
  finished.wait();
}

static void enqueueGetsAWorker() {
  tbb::task_arena arena(1);
  arena.execute([&] {
    std::latch child(1);
    arena.enqueue([&] { child.count_down(); });
    child.wait();
  });
}

static thread_local int job, isolatedJob, mode;
static int seen;

static void waitRunsAnotherIteration() {
  tbb::task_arena arena(2);
  arena.execute([] {
    tbb::parallel_for(1, 100, [](int i) {
      job = i;
      tbb::parallel_for(0, 100, [](int) {});
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this wait can run another task, which overwrites thread-local 'job' [pool-thread-local-leak]
      seen = job;
    });
  });
}

static void isolationKeepsOthersOut() {
  tbb::task_arena arena(2);
  arena.execute([] {
    tbb::parallel_for(1, 100, [](int i) {
      isolatedJob = i;
      tbb::this_task_arena::isolate([] { tbb::parallel_for(0, 100, [](int) {}); });
      seen = isolatedJob;
    });
  });
}

static void workersMissTheMode() {
  mode = 1;
  tbb::parallel_reduce(
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'default_arena' reads thread-local 'mode', which is set only on the submitting thread [pool-thread-local-lost]
      tbb::blocked_range<int>(0, 100), 0,
      [](const tbb::blocked_range<int> &part, int sum) {
        for (int i = part.begin(); i != part.end(); ++i)
          if (mode == 1)
            sum += i;
        return sum;
      },
      std::plus<>());
  mode = 0;
}

static void accumulatorsPersist() {
  tbb::enumerable_thread_specific<int> sums;
  std::vector<int> values(100);
  tbb::parallel_for_each(values, [&](int value) { sums.local() += value; });
}

static void arenaIsOnlyACeiling() {
  tbb::global_control limit(tbb::global_control::max_allowed_parallelism, 4);
  tbb::task_arena wide(8), narrow(4);
  std::latch eight(8), four(4);
  narrow.execute([&] { tbb::parallel_for(0, 4, [&](int) { four.arrive_and_wait(); }); });
  wide.execute([&] {
    tbb::parallel_for(0, 8, [&](int) {
      eight.arrive_and_wait();
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 8 tasks must meet here, but 'wide' has 4 threads [pool-barrier-starvation]
    });
  });
}

static void boundedQueueFills() {
  tbb::concurrent_bounded_queue<int> items;
  items.set_capacity(2);
  Pool pool(1);
  pool.post([&] {
    for (int i = 0; i < 5; ++i)
      items.push(i);
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} [pool-nested-wait]
  });
  pool.post([&] {
    for (int i = 0, item; i < 5; ++i)
      items.pop(item);
  });
}

static void observerSetsUpEachThread() {
  static thread_local int precision;
  static std::atomic<int> seen;
  struct Installer : tbb::task_scheduler_observer {
    using task_scheduler_observer::task_scheduler_observer;
    void on_scheduler_entry(bool) override { precision = 6; }
  };
  precision = 6;
  tbb::task_arena arena(2);
  Installer installer(arena);
  installer.observe(true);
  arena.enqueue([] { seen = precision; });
}

static void parallelAlgorithmLosesAValue() {
  static thread_local int scale;
  scale = 2;
  std::vector<int> cells(64);
  std::for_each(std::execution::seq, cells.begin(), cells.end(), [](int &cell) { cell = scale; });
  std::for_each(std::execution::par, cells.begin(), cells.end(), [](int &cell) { cell = scale; });
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} [pool-thread-local-lost]
}

static void locksAreGates() {
  Connections connections(2), others(2);
  tbb::queuing_mutex queuing;
  tbb::spin_rw_mutex readers;
  Pool pool(4);
  for (int order = 0; order < 8; ++order)
    pool.post([&] {
      {
        tbb::queuing_mutex::scoped_lock lock(queuing);
        Lease first(connections), second(connections);
      }
      tbb::spin_rw_mutex::scoped_lock lock(readers, false);
      Lease first(others), second(others);
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} [pool-undersized-connections]
    });
}

int main() {
  groupsNest();
  futureBlocks();
  queueBlocks();
  ownGroup();
  spawnedOutsideIsolation();
  reservedSlotHasNoWorker();
  enqueueGetsAWorker();
  waitRunsAnotherIteration();
  isolationKeepsOthersOut();
  workersMissTheMode();
  accumulatorsPersist();
  arenaIsOnlyACeiling();
  boundedQueueFills();
  observerSetsUpEachThread();
  parallelAlgorithmLosesAValue();
  locksAreGates();
}
