// A thread that looks up handlers by id, and runs them, is no pool's worker.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"
#include <functional>
#include <map>

static acme::Pool pool(1), other(1);
static std::map<int, std::function<void()>> handlers;

static void dispatch(int id) {
  const auto found = handlers.find(id);
  if (found != handlers.end())
    found->second();
}

int main() {
  handlers[rand()] = [] {
    EITHER(pool, other).submit([] {}).wait();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits {{.*}} [pool-nested-wait]
  };
  pool.submit([] {
    for (int id = 0; id < 100; ++id)
      dispatch(id);
  });
  handlers.erase(rand());
}

// RUN: %pooltidy pools %options %s -- %flags > %t
// RUN: FileCheck %s --check-prefix=POOLS --implicit-check-not=handlers < %t
// POOLS: {{^}}pool 1
