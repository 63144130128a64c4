// The only worker puts more links than the ring holds.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "Inputs/ring_pool.h"
#include "Inputs/signals.h"

struct Crawler {
  CountDown pages{10};
  RingPool pool{1, 4};
  void index() {
    for (int link = 0; link < 10; ++link)
      pool.put([this] { pages.tick(); });
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) can block submitting to the same pool when its queue is full [pool-nested-wait]
  }
};
int main() {
  Crawler crawler;
  crawler.pool.put([&] { crawler.index(); });
  crawler.pages.await();
}
