// Main keeps a mutex while it waits for room, and the worker that would make room waits for the mutex.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "Inputs/ring_pool.h"
#include <mutex>

int main() {
  std::mutex books;
  int queued = 0;
  RingPool pool{1, 2};
  std::lock_guard hold(books);
  for (int i = 0; i < 10; ++i, ++queued)
    pool.put([&] { std::lock_guard lock(books); --queued; });
    // CHECK: :[[@LINE-1]]:{{.*}} warning: 'books' is held {{.*}} [pool-lock-across-wait]
}
