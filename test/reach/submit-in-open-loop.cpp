// What an uncounted loop submits is still queued when the loop is over.
// RUN: %finds_fault
// RUN: %clears_twin
#include "pool.h"
#include "twin.h"

int main() {
  std::mutex totals;
  Pool pool(2);
  while (rand())
    pool.post([&] {
      std::lock_guard lock(totals);
      sink = 1;
    });
  std::unique_lock lock(totals);
  EITHER(, lock.unlock());
  pool.submit([] {}).get();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} [pool-lock-across-wait]
}
