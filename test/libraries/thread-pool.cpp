// Debian's libthread-pool-dev, where a child can be stuck behind its parent at any size.
// RUN: %check_pooltidy %s

#include <thread_pool/thread_pool.hpp>

static int square(int n) { return n * n; }

static void nested() {
  thread_pool::ThreadPool pool(4);
  pool.Submit([&] {
    for (int i = 0; i < 8; ++i) {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      pool.Submit(square, i).get();
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (4 threads) waits for a task that is held back until it returns [pool-nested-wait]
    }
  }).get();
}

static void inlineOnAWorker() {
  thread_pool::ThreadPool pool(4);
  const auto compute = [&] {
    if (pool.thread_map().count(std::this_thread::get_id()))
      return square(2);
    return pool.Submit(square, 2).get();
  };
  pool.Submit(compute).get();
  compute();
}

static void twoPools() {
  thread_pool::ThreadPool outer(1), inner(1);
  outer.Submit([&] { inner.Submit(square, 2).get(); }).get();
}

int main() {
  nested();
  inlineOnAWorker();
  twoPools();
}
