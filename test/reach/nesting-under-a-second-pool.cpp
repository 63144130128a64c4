// A long call that takes a connection is followed under each line that holds one, even if the
// caller has held something else all along.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"
#include <semaphore>

static std::counting_semaphore<> connections(1), slots(4);

struct Lease {
  Lease() { connections.acquire(); }
  ~Lease() { connections.release(); }
};

struct Slot {
  Slot() { slots.acquire(); }
  ~Slot() { slots.release(); }
};

static void query() {
  FOUR(FOUR(FOUR(FOUR(COSTLY))))
  Lease lease;
}

static void store() {
  EITHER(Lease lease;, { Lease lease; })
  query();
  // CHECK: warning: {{.*}}'connections'{{.*}} [pool-undersized-connections]
}

int main() {
  acme::Pool pool(1);
  pool.submit([] {
    Slot slot;
    FOUR(query();)
    store();
  });
}
