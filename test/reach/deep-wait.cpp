// The wait lies sixty costly calls below its task.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"

static acme::Pool pool(1), other(1);

static void bottom() {
  EITHER(pool, other).submit([] {}).wait();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits {{.*}} [pool-nested-wait]
}

template <int Depth> void descend() {
  COSTLY
  if constexpr (Depth == 0)
    bottom();
  else
    descend<Depth - 1>();
}

int main() {
  pool.submit([] { descend<60>(); });
}
