// A mutex that each turn of a loop makes anew is held across that turn's wait.
// RUN: %finds_fault
// RUN: %clears_twin
#include "pool.h"
#include "twin.h"

int main() {
  while (rand()) {
    std::mutex results;
    Pool pool(4);
    std::unique_lock lock(results);
    auto stored = pool.submit([&] {
      std::lock_guard inner(results);
      sink = 1;
    });
    EITHER(, lock.unlock());
    stored.get();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} [pool-lock-across-wait]
  }
}
