// Every worker blocks handing a link to a pool with no free worker and no
// backlog. This is missed. A submit that waits for a free worker is not seen to
// need one of its own.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "../Inputs/handoff_pool.h"
#include <thread>

static void crawl(HandoffPool &pool, int depth) {
  std::this_thread::sleep_for(std::chrono::milliseconds(300));
  if (depth == 0) return;
  for (int link = 0; link < 3; ++link)
    pool.defer([&pool, depth] { crawl(pool, depth - 1); });
}

int main() {
  HandoffPool pool(3);
  pool.defer([&] { crawl(pool, 4); });
}
