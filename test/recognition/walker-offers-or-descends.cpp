// A subdirectory that no worker can take is walked by the caller.
// RUN: %check_pooltidy %s
// RUN: %finishes %s
#include "Inputs/handoff_pool.h"

static void walk(HandoffPool &pool, int depth) {
  for (int child = 0; child < depth; ++child) {
    auto descend = [&pool, depth] { walk(pool, depth - 1); };
    if (!pool.offer(descend)) descend();
  }
}

int main() {
  HandoffPool pool(2);
  pool.defer([&] { walk(pool, 4); });
}
