// A home-made pool of connections, with no annotation and no model.
#pragma once

#include <condition_variable>
#include <mutex>

class Connections {
public:
  explicit Connections(int capacity) : free_(capacity) {}

  void take(int count = 1) {
    std::unique_lock lock(mutex_);
    returned_.wait(lock, [&] { return free_ >= count; });
    free_ -= count;
  }

  bool try_take() {
    std::lock_guard lock(mutex_);
    if (free_ == 0)
      return false;
    --free_;
    return true;
  }

  void give_back(int count = 1) {
    std::lock_guard lock(mutex_);
    free_ += count;
    returned_.notify_all();
  }

private:
  std::mutex mutex_;
  std::condition_variable returned_;
  int free_;
};

class Lease {
public:
  explicit Lease(Connections &from) : from_(from) { from_.take(); }
  Lease(const Lease &) = delete;
  ~Lease() { from_.give_back(); }

private:
  Connections &from_;
};
