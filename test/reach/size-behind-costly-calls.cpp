// The verdict hangs on a number, so the costly functions that give it are followed.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"

static int configured() {
  COSTLY
  return EITHER(2, 3);
}

static int threads() {
  COSTLY
  return configured();
}

int main() {
  acme::Pool pool(threads());
  const auto parent = [&] {
    pool.submit([] {}).wait();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (2 threads) waits {{.*}} [pool-nested-wait]
  };
  pool.submit(parent);
  pool.submit(parent);
}
