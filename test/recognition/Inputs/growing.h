// Two pools that start threads on demand: one up to a maximum, one without limit.
#pragma once
#include "gates.h"
#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

class LazyPool {
public:
  explicit LazyPool(size_t maxThreads) : max_(maxThreads) {}
  static LazyPool &global() { static LazyPool pool(4); return pool; }
  ~LazyPool() {
    { std::lock_guard<std::mutex> l(mu_); exit_ = true; }
    cv_.notify_all();
    for (auto &t : all_) t.join();
  }
  void post(std::function<void()> f) {
    std::lock_guard<std::mutex> l(mu_);
    q_.push_back(std::move(f));
    if (q_.size() > idle_ && all_.size() < max_ && !exit_) all_.emplace_back(&LazyPool::body, this);
    cv_.notify_one();
  }
  size_t maxThreads() const { return max_; }
private:
  void body() {
    std::unique_lock<std::mutex> l(mu_);
    for (;;) {
      ++idle_;
      while (q_.empty() && !exit_) cv_.wait(l);
      --idle_;
      if (q_.empty()) return;
      auto f = std::move(q_.front());
      q_.pop_front();
      l.unlock(); f(); l.lock();
    }
  }
  std::mutex mu_;
  std::condition_variable cv_;
  std::deque<std::function<void()>> q_;
  std::vector<std::thread> all_;
  size_t max_, idle_ = 0;
  bool exit_ = false;
};
class CachedPool {
public:
  ~CachedPool() {
    std::unique_lock<std::mutex> l(mu_);
    exit_ = true;
    cv_.notify_all();
    cv_.wait(l, [this] { return alive_ == 0; });
  }
  void post(std::function<void()> f) {
    std::lock_guard<std::mutex> l(mu_);
    q_.push_back(std::move(f));
    if (idle_ >= q_.size()) { cv_.notify_all(); return; }
    ++alive_;
    std::thread([this] { body(); }).detach();
  }
private:
  void body() {
    std::unique_lock<std::mutex> l(mu_);
    for (;;) {
      ++idle_;
      cv_.wait_for(l, std::chrono::seconds(1), [this] { return exit_ || !q_.empty(); });
      --idle_;
      if (q_.empty()) break;
      auto f = std::move(q_.front());
      q_.pop_front();
      l.unlock(); f(); l.lock();
    }
    --alive_;
    cv_.notify_all();
  }
  std::mutex mu_;
  std::condition_variable cv_;
  std::deque<std::function<void()>> q_;
  size_t idle_ = 0, alive_ = 0;
  bool exit_ = false;
};
