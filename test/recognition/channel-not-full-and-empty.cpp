// A reader that finds the slot empty cannot be waiting for a writer that finds
// it full, even though the other reader is queued behind it.
// RUN: %check_pooltidy %s
// RUN: %finishes %s
#include "Inputs/crew.h"
#include <deque>

class Slot {
public:
  void put(int item) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return items_.size() < 1; });
    items_.push_back(item);
    changed_.notify_all();
  }
  void take() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return !items_.empty(); });
    items_.pop_front();
    changed_.notify_all();
  }

private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<int> items_;
};

int main() {
  Slot slot;
  Crew readers(1);
  std::jthread writer([&] {
    for (int item = 0; item < 4; ++item)
      slot.put(item);
  });
  for (int pair = 0; pair < 2; ++pair) {
    readers.give([&] { slot.take(); });
    readers.give([&] { slot.take(); });
  }
}
