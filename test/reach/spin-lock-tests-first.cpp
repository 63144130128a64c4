// A spin lock that reads its flag before it tries to take it waits for no task.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"
#include <atomic>

static acme::Pool pool(2), other(2);
static std::atomic<bool> locked;

static void count() {
  while (locked.exchange(true))
    while (locked.load())
      ;
  sink = sink + 1;
  locked.store(false);
}

static void handle() {
  count();
  acme::Ticket counted = EITHER(pool, other).submit([] {});
  counted.wait();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' {{.*}} [pool-nested-wait]
}

int main() {
  while (rand()) {
    pool.submit(&count);
    pool.submit(&handle);
  }
}
