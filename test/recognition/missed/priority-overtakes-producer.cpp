// The consumer is queued later but with a higher priority, so it runs first and
// waits. This is missed. A priority queue is taken to run tasks in the order of
// their submission.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "../Inputs/prio_pool.h"

int main() {
  PrioPool pool({.threads = 1});
  lite::Promise<int> index;
  Semaphore finished;
  pool.post([] { pauseMs(500); }, 9);
  pool.post([index] { index.resolve(3); }, 0);
  pool.post([&, ready = index.future()] {
    ready.wait();
    finished.up();
  }, 5);
  finished.down();
}
