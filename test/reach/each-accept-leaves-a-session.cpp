// An accept that starts the next is a loop, so its sessions can fill any pool.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"

acme::Pool network(10), disk(1);

static void session() {
  EITHER(network, disk).submit([] {}).wait();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'network' (10 threads) waits {{.*}} [pool-nested-wait]
}

static void accept_next() {
  network.submit([] {
    if (rand() == 0)
      return;
    network.submit(session);
    accept_next();
  });
}

int main() { accept_next(); }
