// A scope over any executor, whose destructor waits for all that it started.
#pragma once
#include <condition_variable>
#include <mutex>

template <class Executor> class Nursery {
public:
  explicit Nursery(Executor &executor) : executor_(executor) {}
  ~Nursery() {
    std::unique_lock lock(mutex_);
    empty_.wait(lock, [this] { return live_ == 0; });
  }
  template <class F> Nursery &operator<<(F child) {
    { std::lock_guard lock(mutex_); ++live_; }
    executor_.execute([this, child] {
      child();
      std::lock_guard lock(mutex_);
      if (--live_ == 0) empty_.notify_all();
    });
    return *this;
  }

private:
  Executor &executor_;
  std::mutex mutex_;
  std::condition_variable empty_;
  int live_ = 0;
};
