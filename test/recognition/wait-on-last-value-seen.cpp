// The loop's header loads the count, and the body waits for it to differ.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
// RUN: %pooltidy check %s -- -std=c++20 -DHANDS=2
// RUN: %finishes %s -DHANDS=2
#include "Inputs/crew.h"
#include <atomic>

#ifndef HANDS
#define HANDS 1
#endif

struct Pending {
  std::atomic<int> count{0};

  void finish() {
    --count;
    count.notify_all();
  }
  void await() {
    for (int seen = count; seen != 0; seen = count)
      count.wait(seen);
  }
};

int main() {
  Pending parts;
  Crew crew(HANDS);
  auto whole = crew.ask([&] {
    ++parts.count;
    crew.give([&] { parts.finish(); });
    parts.await();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'crew' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
    return 0;
  });
  return whole.take();
}
