// A task that queues itself again and returns holds no worker, unless it waits.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"

static acme::Pool pool(1), other(1);

static void tick() {
  EITHER(pool, other).submit([] {}).wait();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits {{.*}} [pool-nested-wait]
  pool.submit([] { tick(); });
}

int main() {
  pool.submit([] { tick(); });
}
