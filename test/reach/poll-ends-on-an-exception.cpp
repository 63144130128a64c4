// A test of an exception_ptr is a test of shared state, and no time limit.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"
#include <atomic>
#include <exception>
#include <thread>

acme::Pool pool(1), other(1);
std::exception_ptr failure;
std::atomic<bool> done;

int main() {
  pool.submit([] {
    EITHER(pool, other).submit([] { done = true; });
    while (!done && !failure)
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool
      std::this_thread::yield();
  });
}
