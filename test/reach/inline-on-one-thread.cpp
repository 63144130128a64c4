// One waiting task is safe if it queues work only where a thread is spare.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"
#include <algorithm>
#include <thread>

int main() {
  const int threads = std::max(1U, std::thread::hardware_concurrency());
  acme::Pool pool(threads);
  pool.submit([&] {
    if (EITHER(false, threads == 1))
      return;
    pool.submit([] {}).wait();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' {{.*}} [pool-nested-wait]
  });
}
