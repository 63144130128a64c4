// LLVM's thread pool, whose futures and groups run queued work.
// RUN: %check_pooltidy %s -- -isystem $(llvm-config --includedir)

#include <latch>
#include <llvm/Support/Parallel.h>
#include <llvm/Support/ThreadPool.h>

static void ownWaitsNest() {
  llvm::DefaultThreadPool pool(llvm::hardware_concurrency(1));
  pool.async([&] {
    pool.async([](int n) { return n; }, 1).get();
    llvm::ThreadPoolTaskGroup group(pool);
    group.async([] {});
    group.wait();
    pool.async(group, [] {});
    pool.wait(group);
    group.async([] {});
  });
  pool.wait();
}

static void otherWaitsBlock() {
  llvm::DefaultThreadPool pool(llvm::hardware_concurrency(1));
  pool.async([&] {
    std::latch done(1);
    pool.async([&] { done.count_down(); });
    done.wait();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
  pool.wait();
}

static void inlineOnAWorker() {
  llvm::DefaultThreadPool pool(llvm::optimal_concurrency(1));
  pool.async([&] {
    std::latch done(1);
    if (pool.isWorkerThread())
      done.count_down();
    else
      pool.async([&] { done.count_down(); });
    done.wait();
  });
  pool.wait();
}

static void wholePool() {
  llvm::DefaultThreadPool pool;
  llvm::ThreadPoolInterface &any = pool;
  any.async([&] {
    any.wait();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (hardware_concurrency() threads) waits for the whole pool, itself included [pool-nested-wait]
  });
  pool.wait();
}

static void ownGroup() {
  llvm::DefaultThreadPool pool(llvm::hardware_concurrency(4));
  llvm::ThreadPoolTaskGroup group(pool);
  group.async([&] {
    group.wait();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (4 threads) waits for the whole pool, itself included [pool-nested-wait]
  });
}

static thread_local int unit, option;
static int seen;

static void getRunsTheTaskHere() {
  llvm::DefaultThreadPool pool(llvm::hardware_concurrency(1));
  pool.async([&] {
    unit = 1;
    auto child = pool.async([] { unit = 2; });
    child.get();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this wait can run another task, which overwrites thread-local 'unit' [pool-thread-local-leak]
    seen = unit;
  });
  pool.wait();
}

static void loopsNest() {
  llvm::parallelFor(0, 8, [](size_t) { llvm::parallelFor(0, 8, [](size_t) {}); });
}

static void loopMissesTheOption() {
  option = 1;
  llvm::parallelFor(0, 8, [](size_t) { seen = option; });
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'parallel_pool' reads thread-local 'option', which is set only on the submitting thread [pool-thread-local-lost]
  option = 0;
}

int main() {
  ownWaitsNest();
  otherWaitsBlock();
  inlineOnAWorker();
  wholePool();
  ownGroup();
  getRunsTheTaskHere();
  loopsNest();
  loopMissesTheOption();
}
