// Every worker blocks handing a link to a pool with no free worker and no
// backlog.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "Inputs/handoff_pool.h"
#include <thread>

static void crawl(HandoffPool &pool, int depth) {
  std::this_thread::sleep_for(std::chrono::milliseconds(300));
  if (depth == 0) return;
  for (int link = 0; link < 3; ++link)
    pool.defer([&pool, depth] { crawl(pool, depth - 1); });
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (3 threads) can block submitting {{.*}} [pool-nested-wait]
}

int main() {
  HandoffPool pool(3);
  pool.defer([&] { crawl(pool, 4); });
}
