// A task that collects what the last one left waits only for what is ahead of it.
// RUN: %finds_fault
// RUN: %clears_twin
#include "pool.h"
#include "twin.h"

Pool pool(2);

struct Filter {
  std::vector<std::future<void>> tails{2};
  void prepare() {
    for (auto &tail : tails)
      tail = pool.submit([] {});
  }
  void next() {
    EITHER(prepare(), );
    for (auto &tail : tails)
      if (tail.valid())
        tail.get();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (2 threads) waits for a task queued on the same pool
    EITHER(, prepare());
  }
};

int main() {
  std::vector<Filter> channels(8);
  while (rand()) {
    std::vector<std::future<void>> blocks;
    for (Filter &channel : channels)
      blocks.push_back(pool.submit([&channel] { channel.next(); }));
    for (auto &block : blocks)
      block.get();
  }
}
