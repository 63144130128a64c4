// Pool over a fixed ring buffer; a full ring blocks, rejects or runs in the caller.
#pragma once
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

class RingPool {
public:
  RingPool(int threads, size_t slots) : ring_(slots) {
    for (int i = 0; i != threads; ++i) threads_.push_back(std::thread([this] { consume(); }));
  }
  ~RingPool() {
    { std::lock_guard<std::mutex> g(m_); quit_ = true; }
    notEmpty_.notify_all();
    for (auto &t : threads_) t.join();
  }
  void put(std::function<void()> f) {
    std::unique_lock<std::mutex> g(m_);
    notFull_.wait(g, [this] { return used_ < ring_.size(); });
    store(std::move(f));
  }
  bool offer(std::function<void()> f) {
    std::unique_lock<std::mutex> g(m_);
    if (used_ == ring_.size()) return false;
    store(std::move(f));
    return true;
  }
  void putOrRun(std::function<void()> f) { if (!offer(f)) f(); }
private:
  void store(std::function<void()> f) { ring_[(first_ + used_++) % ring_.size()] = std::move(f); notEmpty_.notify_one(); }
  void consume() {
    std::unique_lock<std::mutex> g(m_);
    while (true) {
      notEmpty_.wait(g, [this] { return used_ > 0 || quit_; });
      if (used_ == 0) break;
      std::function<void()> f = std::move(ring_[first_]);
      first_ = (first_ + 1) % ring_.size();
      --used_;
      notFull_.notify_one();
      g.unlock();
      f();
      g.lock();
    }
  }
  std::mutex m_;
  std::condition_variable notEmpty_, notFull_;
  std::vector<std::function<void()>> ring_;
  size_t first_ = 0, used_ = 0;
  bool quit_ = false;
  std::vector<std::thread> threads_;
};
