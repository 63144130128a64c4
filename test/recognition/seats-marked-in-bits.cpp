// A pool that marks its busy seats in a vector<bool>.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "../checks/Inputs/pool.h"
#include "../checks/Inputs/scenarios.h"

class Seats {
public:
  size_t take() {
    std::unique_lock lock(mutex_);
    for (;; freed_.wait(lock))
      for (size_t i = 0; i < busy_.size(); ++i)
        if (!busy_[i]) {
          busy_[i] = true;
          return i;
        }
  }
  void give(size_t seat) {
    std::lock_guard lock(mutex_);
    busy_[seat] = false;
    freed_.notify_one();
  }

private:
  std::mutex mutex_;
  std::condition_variable freed_;
  std::vector<bool> busy_ = std::vector<bool>(2, false);
};

int main() {
  Seats seats;
  Pool pool(2);
  for (int i = 0; i < 2; ++i)
    pool.post([&] {
      const size_t first = seats.take();
      work();
      seats.give(seats.take());
      // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [pool-undersized-connections]
      seats.give(first);
    });
}
