// Eigen's thread pool, whose Barrier is a countdown.
// RUN: %check_pooltidy %s -- -isystem /usr/include/eigen3

#define EIGEN_USE_THREADS
#include <unsupported/Eigen/CXX11/Tensor>

static void fork(Eigen::ThreadPoolInterface &pool) {
  Eigen::Barrier done(4);
  for (int i = 0; i < 4; ++i)
    pool.Schedule([&] { done.Notify(); });
  done.Wait();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
}

static void nested() {
  Eigen::ThreadPool pool(1);
  Eigen::Notification finished;
  pool.Schedule([&] {
    fork(pool);
    finished.Notify();
  });
  finished.Wait();
}

static void countdownNeedsOneThread() {
  Eigen::ThreadPool pool(1);
  Eigen::Barrier done(8);
  for (int i = 0; i < 8; ++i)
    pool.Schedule([&] { done.Notify(); });
  done.Wait();
}

static void inlineOnAWorker() {
  Eigen::ThreadPool pool(1);
  pool.Schedule([&] {
    Eigen::Notification first, second;
    if (pool.CurrentThreadId() != -1)
      first.Notify();
    else
      pool.Schedule([&] { first.Notify(); });
    if (pool.CurrentThreadId() >= 0)
      second.Notify();
    else
      pool.Schedule([&] { second.Notify(); });
    first.Wait();
    second.Wait();
  });
}

static void newestChildRunsFirst() {
  Eigen::ThreadPool pool(1);
  Eigen::Notification produced, consumed;
  pool.Schedule([&] {
    pool.Schedule([&] { produced.Notify(); });
    pool.Schedule([&] {
      produced.Wait();
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
      consumed.Notify();
    });
  });
  consumed.Wait();
}

static void parallelForBlocks() {
  Eigen::ThreadPool pool(2);
  Eigen::ThreadPoolDevice device(&pool, 2);
  Eigen::Barrier done(2);
  for (int i = 0; i < 2; ++i)
    device.enqueue_with_barrier(&done, [&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
      device.parallelFor(1000, {1e6, 1e6, 1e6}, [](long, long) {});
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (2 threads) waits for a task queued on the same pool [pool-nested-wait]
    });
  done.Wait();
}

int main() {
  nested();
  countdownNeedsOneThread();
  inlineOnAWorker();
  newestChildRunsFirst();
  parallelForBlocks();
}
