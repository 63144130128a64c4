// A stack that is swapped in and out again, and a shard that each thread
// registers once, carry nothing from one task to the next.
// RUN: %check_pooltidy %s
// RUN: %finishes %s
#include "Inputs/crew.h"
#include <memory>
#include <mutex>

struct Shard {
  long bytes = 0;
};
static std::mutex registry;
static std::vector<std::unique_ptr<Shard>> shards;

static Shard &ownShard() {
  thread_local Shard *own = nullptr;
  if (!own) {
    std::lock_guard lock(registry);
    shards.push_back(std::make_unique<Shard>());
    own = shards.back().get();
  }
  return *own;
}

static thread_local std::vector<int> spans;

int main() {
  ++ownShard().bytes;
  Crew crew(2);
  for (int request = 0; request < 8; ++request) {
    spans.push_back(request);
    crew.give([carried = spans]() mutable {
      spans.swap(carried);
      ownShard().bytes += spans.front();
      spans.swap(carried);
    });
    spans.pop_back();
  }
}
