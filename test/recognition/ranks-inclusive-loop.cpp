// One rank more than the pool has threads must meet in a monitor.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "Inputs/monitor_pool.h"
#include <cstdlib>

int main() {
  const int workers = std::atoi("2");
  Monitor<int> arrived;
  MonitorPool pool({.threads = workers});
  for (int rank = 0; rank <= workers; ++rank)
    pool.defer([&] {
      arrived.with([](int &count) { ++count; });
      arrived.when([&](int count) { return count == workers + 1; }, [](int) {});
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: an unknown number of tasks must meet here, but 'pool' has an unknown number of threads [pool-barrier-starvation]
    });
}
