// A pool that is made on first use is one pool, whichever caller comes first.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"

template <int Purpose> acme::Pool &lazily() {
  static acme::Pool *made = nullptr;
  if (!made)
    made = new acme::Pool(2);
  return *made;
}

static void resize() {
  lazily<EITHER(0, 1)>().submit([] {}).wait();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on '{{.*}}' (2 threads) waits {{.*}} [pool-nested-wait]
}

void upload() { lazily<0>().submit(resize); }
void warm_up() { lazily<0>().submit([] {}); }
