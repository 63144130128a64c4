// A part on another pool ends one sleep, but the loop around it lasts until
// both parts are done, and the second is queued behind the waiter.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "../checks/Inputs/pool.h"
#include <atomic>

int main() {
  std::atomic<int> left = 2;
  auto part = [&] {
    --left;
    left.notify_all();
  };
  Pool disk(1), pool(1);
  pool.post([&] {
    disk.post(part);
    pool.post(part);
    for (int seen = left.load(); seen != 0; seen = left.load())
      left.wait(seen);
      // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
}
