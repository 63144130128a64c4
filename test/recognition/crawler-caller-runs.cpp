// A link that does not fit in the ring is fetched by the caller.
// RUN: %check_pooltidy %s
// RUN: %finishes %s
#include "Inputs/ring_pool.h"
#include "Inputs/signals.h"

struct Crawler {
  CountDown pages{10};
  RingPool pool{1, 4};
  void index() {
    for (int link = 0; link < 10; ++link)
      pool.putOrRun([this] { pages.tick(); });
  }
};
int main() {
  Crawler crawler;
  crawler.pool.put([&] { crawler.index(); });
  crawler.pages.await();
}
