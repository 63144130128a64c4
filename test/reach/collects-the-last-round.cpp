// A task that collects what the last one left waits only for what is ahead of it.
// RUN: %finds_fault
// RUN: %clears_twin
#include "pool.h"
#include "twin.h"

Pool pool(2);

struct Filter {
  std::vector<std::future<void>> tails;
  Filter() { tails.resize(rand()); }
  void prepare() {
    for (size_t i = 0; i < tails.size(); ++i)
      tails[i] = pool.submit([] {});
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

std::vector<std::unique_ptr<Filter>> filters;

static void work(int share) {
  for (int i = share * 4; i < share * 4 + rand(); ++i)
    filters[i]->next();
}

int main() {
  for (int i = rand(); i > 0; --i)
    filters.push_back(std::make_unique<Filter>());
  while (rand()) {
    std::vector<std::future<void>> blocks;
    for (int share = 0; share < 2; ++share)
      blocks.push_back(pool.submit([share] { work(share); }));
    for (auto &block : blocks)
      block.get();
  }
}
