// Each task waits for its child, on a pool whose threads all do the same.
// RUN: %check_pooltidy %s
// RUN: %finishes %s
#include "../checks/Inputs/pool.h"
#include "../checks/Inputs/scenarios.h"
#include <map>

static std::mutex mutex;
static std::condition_variable changed;

static void bitInAState() {
  Pool pool(1);
  pool.post([&] {
    int state = 0;
    pool.post([&] {
      std::lock_guard lock(mutex);
      state |= 4;
      changed.notify_all();
    });
    std::unique_lock lock(mutex);
    while (!(state & 4))
      changed.wait(lock);
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [pool-nested-wait]
  });
}

static void keyInATableOfReplies() {
  static std::map<int, int> replies;
  Pool pool(1);
  pool.post([&, id = at_run_time(7)] {
    pool.post([id] {
      std::lock_guard lock(mutex);
      replies[id] = 1;
      changed.notify_all();
    });
    std::unique_lock lock(mutex);
    changed.wait(lock, [id] { return replies.count(id); });
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [pool-nested-wait]
  });
}

static void futureOfAnEarlierTurn() {
  Pool pool(1);
  pool.post([&, parts = at_run_time(9)] {
    std::deque<std::future<void>> window;
    for (int part = 0; part < parts; ++part) {
      if (window.size() > 2) {
        window.front().get();
        // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [pool-nested-wait]
        window.pop_front();
      }
      window.push_back(pool.submit([] {}));
    }
  });
}

int main() {
  HANGS(bitInAState);
  HANGS(keyInATableOfReplies);
  HANGS(futureOfAnEarlierTurn);
  return verdict();
}
