// Whoever holds a spin lock, or is counted as a user, has already begun.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"
#include <atomic>

static acme::Pool pool(2);
static std::atomic_flag locked;
static std::atomic<int> users;

static void use() {
  while (locked.test_and_set())
    ;
  EITHER(, ++users);
  locked.clear();
  sink = 1;
  --users;
}

static void resize() {
  EITHER((++users, pool.submit(&use)), );
  while (users > 0)
    ;
  // CHECK: :[[@LINE-2]]:{{[0-9]+}}: warning: task on 'pool' (2 threads) waits {{.*}} [pool-nested-wait]
}

int main() {
  while (rand()) {
    pool.submit(&resize);
    EITHER(, pool.submit(&use));
  }
}
