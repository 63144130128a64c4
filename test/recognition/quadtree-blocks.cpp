// The workers steal only when idle; this join blocks them.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "Inputs/steal_pool.h"
#include <atomic>

static void build(StealPool &pool, int depth, std::atomic<int> &leaves) {
  if (depth == 0) { ++leaves; return; }
  Pending children;
  children.begin(4);
  for (int q = 0; q < 4; ++q)
    pool.post([&, depth] { build(pool, depth - 1, leaves); children.end(); });
  children.drain();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (2 threads) waits for a task queued on the same pool [pool-nested-wait]
}
int main() {
  std::atomic<int> leaves{0};
  StealPool pool(2);
  build(pool, 4, leaves);
  return leaves == 256 ? 0 : 2;
}
