// No backlog: defer() blocks until a worker is free, and offer() refuses instead.
#pragma once
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

class HandoffPool {
public:
  explicit HandoffPool(int size) : size_(size) {
    for (int i = 0; i < size; ++i) threads_.emplace_back(&HandoffPool::work, this);
  }
  ~HandoffPool() {
    std::unique_lock lock(mutex_);
    freed_.wait(lock, [this] { return busy_ == 0; });
    closed_ = true;
    handed_.notify_all();
  }
  void defer(std::function<void()> job) {
    std::unique_lock lock(mutex_);
    freed_.wait(lock, [this] { return busy_ < size_; });
    hand(std::move(job));
  }
  bool offer(std::function<void()> job) {
    std::lock_guard lock(mutex_);
    if (busy_ == size_) return false;
    hand(std::move(job));
    return true;
  }
  int size() const { return size_; }

private:
  void hand(std::function<void()> job) { ++busy_; tray_.push_back(std::move(job)); handed_.notify_one(); }
  void work() {
    std::unique_lock lock(mutex_);
    for (;;) {
      handed_.wait(lock, [this] { return closed_ || !tray_.empty(); });
      if (closed_) return;
      auto job = std::move(tray_.front());
      tray_.erase(tray_.begin());
      lock.unlock();
      job();
      lock.lock();
      --busy_;
      freed_.notify_all();
    }
  }
  int size_, busy_ = 0;
  bool closed_ = false;
  std::mutex mutex_;
  std::condition_variable freed_, handed_;
  std::vector<std::function<void()>> tray_;
  std::vector<std::jthread> threads_;
};
