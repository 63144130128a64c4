// The pool grows only to four, and six tiles must meet.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "Inputs/growing.h"

static void diffuse(int tiles) {
  SpinBarrier halo(tiles);
  Pending done;
  done.begin(tiles);
  for (int t = 0; t < tiles; ++t)
    LazyPool::global().post([&] {
      for (int step = 0; step < 2; ++step) halo.sync();
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 6 tasks must meet here, but 'pool' has 4 threads [pool-barrier-starvation]
      done.end();
    });
  done.drain();
}
int main() { diffuse(6); }
