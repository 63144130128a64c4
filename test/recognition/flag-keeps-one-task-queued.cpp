// A flag lets only one flush be queued, so the submit under the mutex always
// finds room.
// RUN: %check_pooltidy %s
// RUN: %finishes %s
#include "Inputs/ring_pool.h"
#include <mutex>
#include <vector>

class Log {
public:
  void append(int line) {
    std::lock_guard lock(mutex_);
    lines_.push_back(line);
    if (scheduled_)
      return;
    scheduled_ = true;
    pool_.put([this] { flush(); });
  }

private:
  void flush() {
    std::lock_guard lock(mutex_);
    lines_.clear();
    scheduled_ = false;
  }
  std::mutex mutex_;
  std::vector<int> lines_;
  bool scheduled_ = false;
  RingPool pool_{1, 4};
};

int main() {
  Log log;
  for (int i = 0; i < 100; ++i)
    log.append(i);
}
