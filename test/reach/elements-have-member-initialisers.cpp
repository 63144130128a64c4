// The elements of a vector get their member initialisers, though only the vector constructs them.
// RUN: %finds_fault
// RUN: %clears_twin
#include "pool.h"
#include "twin.h"

Pool pool(2), other(2);

struct Filter {
  std::vector<std::future<void>> tails{2};
  void next() {
    for (auto &tail : tails)
      tail = EITHER(pool, other).submit([] {});
    for (auto &tail : tails)
      tail.get();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (2 threads) waits for a task queued on the same pool
  }
};

int main() {
  std::vector<Filter> channels(8);
  for (Filter &channel : channels)
    pool.submit([&channel] { channel.next(); });
}
