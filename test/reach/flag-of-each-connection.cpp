// A flag in an unknown object may be each task's own, and so limits nothing.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"
#include <atomic>

struct Connection {
  std::atomic<bool> is_busy;
};
Connection *next_ready();
EITHER(, Connection only;)

int main() {
  acme::Pool pool(4);
  while (rand()) {
    Connection *connection = EITHER(next_ready(), &only);
    pool.submit([&pool, connection] {
      if (connection->is_busy.exchange(true))
        return;
      pool.submit([] {}).wait();
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (4 threads) waits {{.*}} [pool-nested-wait]
      connection->is_busy = false;
    });
  }
}
