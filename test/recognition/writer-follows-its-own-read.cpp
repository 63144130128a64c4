// A lock counts its readers, or is -1 for a writer. A task that has read may go
// on to write: only one that runs holds the lock.
// RUN: %check_pooltidy %s
// RUN: %finishes %s
#include "../checks/Inputs/pool.h"

class SharedLock {
public:
  void beginRead() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return users_ >= 0; });
    ++users_;
  }
  void endRead() {
    std::lock_guard lock(mutex_);
    if (--users_ == 0)
      changed_.notify_all();
  }
  void beginWrite() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return users_ == 0; });
    users_ = -1;
  }
  void endWrite() {
    std::lock_guard lock(mutex_);
    users_ = 0;
    changed_.notify_all();
  }

private:
  std::mutex mutex_;
  std::condition_variable changed_;
  int users_ = 0;
};

static SharedLock guard;
static int total;

static int peek() {
  guard.beginRead();
  const int seen = total;
  guard.endRead();
  return seen;
}

static void raiseTo(int least) {
  if (peek() >= least)
    return;
  guard.beginWrite();
  total = least;
  guard.endWrite();
}

int main() {
  Pool pool(2);
  for (int i = 0; i < 20; ++i) {
    pool.post([i] { raiseTo(i); });
    pool.post([] {
      guard.beginRead();
      peek();
      guard.endRead();
    });
  }
}
