// The pool has no limit, so all parties get a thread.
// RUN: %check_pooltidy %s
// RUN: %finishes %s
#include "Inputs/growing.h"

int main() {
  constexpr int kTiles = 12;
  SpinBarrier halo(kTiles);
  Pending done;
  CachedPool pool;
  done.begin(kTiles);
  for (int t = 0; t < kTiles; ++t)
    pool.post([&] {
      halo.sync();
      done.end();
    });
  done.drain();
}
