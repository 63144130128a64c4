// A gate goes round until a flag says that it has counted the caller in. Two
// tasks each hold one of its two places, and want another.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "../checks/Inputs/pool.h"
#include "../checks/Inputs/scenarios.h"

class Gate {
public:
  explicit Gate(int places) : free_(places) {}

  void enter() {
    std::unique_lock lock(mutex_);
    bool admitted = false;
    while (!admitted) {
      if (free_ > 0) {
        --free_;
        admitted = true;
      } else {
        left_.wait(lock);
      }
    }
  }

  void leave() {
    std::lock_guard lock(mutex_);
    ++free_;
    left_.notify_one();
  }

private:
  std::mutex mutex_;
  std::condition_variable left_;
  int free_;
};

int main() {
  Gate gate(2);
  Pool pool(2);
  for (int i = 0; i < 2; ++i)
    pool.post([&] {
      gate.enter();
      work();
      gate.enter();
      // CHECK: :[[@LINE-1]]:{{.*}} warning: 'gate' has 2 connections, but 2 threads holding 2 each need 3 [pool-undersized-connections]
      gate.leave();
      gate.leave();
    });
}
