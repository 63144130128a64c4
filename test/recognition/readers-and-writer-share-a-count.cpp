// A lock's one count is of its readers, or -1 for a writer. Only a task that
// runs holds it.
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

static int peek(SharedLock &guard, const int &total) {
  guard.beginRead();
  const int seen = total;
  guard.endRead();
  return seen;
}

static void raise(SharedLock &guard, int &total) {
  guard.beginWrite();
  ++total;
  guard.endWrite();
}

static void readThenWrite() {
  SharedLock guard;
  int total = 0;
  Pool pool(2);
  for (int i = 0; i < 20; ++i)
    pool.post([&, i] {
      if (peek(guard, total) < i)
        raise(guard, total);
    });
}

static void readWithinRead() {
  SharedLock guard;
  int total = 0;
  Pool pool(2);
  for (int i = 0; i < 20; ++i) {
    pool.post([&] { raise(guard, total); });
    pool.post([&] {
      guard.beginRead();
      peek(guard, total);
      guard.endRead();
    });
  }
}

int main() {
  readThenWrite();
  readWithinRead();
}
