// A task waits for its key to leave a map. That it has erased other keys does
// not make the wait a barrier.
// RUN: %check_pooltidy %s
// RUN: %finishes %s
#include "../checks/Inputs/pool.h"
#include <map>

class Transfers {
public:
  void begin(int key) {
    std::lock_guard lock(mutex_);
    open_[key] = 1;
  }
  void end(int key) {
    std::lock_guard lock(mutex_);
    open_.erase(key);
    ended_.notify_all();
  }
  void await(int key) {
    std::unique_lock lock(mutex_);
    ended_.wait(lock, [&] { return open_.find(key) == open_.end(); });
  }

private:
  std::mutex mutex_;
  std::condition_variable ended_;
  std::map<int, int> open_;
};

int main() {
  Transfers transfers;
  transfers.begin(0);
  transfers.begin(1);
  transfers.begin(2);
  transfers.begin(3);
  Pool pool(2);
  for (int key = 1; key < 4; ++key)
    pool.post([&, key] {
      transfers.end(key);
      transfers.await(0);
    });
  transfers.end(0);
}
