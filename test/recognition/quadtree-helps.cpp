// The join steals work while it waits.
// RUN: %check_pooltidy %s
// RUN: %finishes %s
#include "Inputs/steal_pool.h"
#include <atomic>

static void build(StealPool &pool, int depth, std::atomic<int> &leaves) {
  if (depth == 0) { ++leaves; return; }
  Pending children;
  children.begin(4);
  for (int q = 0; q < 4; ++q)
    pool.post([&, depth] { build(pool, depth - 1, leaves); children.end(); });
  pool.helpUntil(children);
}
int main() {
  std::atomic<int> leaves{0};
  StealPool pool(2);
  build(pool, 3, leaves);
  return leaves == 64 ? 0 : 2;
}
