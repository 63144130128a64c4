// A static's initialiser is the first to ask for the pool. It is still one pool, though a task
// may make the pointer null.
// RUN: %finds_fault
// RUN: %clears_twin
// RUN: %pooltidy dump --tasks %options %s -- %flags | grep -c ^executor | grep -x 2
#include "twin.h"

static acme::Pool *shared, other(1);

static acme::Pool &pool() {
  if (!shared)
    shared = new acme::Pool(1);
  return *shared;
}

static const bool started = (pool(), true);

int main() {
  other.submit([] { if (rand()) shared = nullptr; });
  pool().submit([] { EITHER(pool(), other).submit([] {}).wait(); });
  // CHECK: warning: {{.*}} [pool-nested-wait]
}
