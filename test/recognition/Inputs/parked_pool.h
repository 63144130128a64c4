// Workers that park on an atomic epoch counter instead of a condition variable.
#pragma once
#include <atomic>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

class ParkedPool {
public:
  explicit ParkedPool(unsigned width) {
    while (threads_.size() < width)
      threads_.emplace_back([this] { serve(); });
  }
  ~ParkedPool() {
    closing_ = true;
    wake();
    for (auto &thread : threads_) thread.join();
  }
  void execute(std::function<void()> job) {
    { std::lock_guard lock(mutex_); jobs_.push_back(std::move(job)); }
    wake();
  }
  bool runOne() {
    std::unique_lock lock(mutex_);
    if (jobs_.empty()) return false;
    auto job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    job();
    return true;
  }
  unsigned width() const { return threads_.size(); }

private:
  void wake() { ++epoch_; epoch_.notify_all(); }
  void serve() {
    for (;;) {
      int seen = epoch_;
      if (runOne()) continue;
      if (closing_) return;
      epoch_.wait(seen);
    }
  }
  std::mutex mutex_;
  std::deque<std::function<void()>> jobs_;
  std::atomic<int> epoch_{0};
  std::atomic<bool> closing_{false};
  std::vector<std::thread> threads_;
};
