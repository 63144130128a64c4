// One deque for each worker; idle workers steal.
#pragma once
#include "gates.h"
#include <atomic>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>
#include <unistd.h>

class StealPool {
  struct Lane { std::mutex mu; std::deque<std::function<void()>> jobs; };
public:
  explicit StealPool(unsigned n) {
    for (unsigned i = 0; i < n; ++i) lanes_.push_back(std::make_unique<Lane>());
    for (unsigned i = 0; i < n; ++i)
      threads_.emplace_back([this, i] {
        lane_ = i;
        while (!stop_ || live_ > 0)
          if (!runOne()) usleep(300);
      });
  }
  ~StealPool() { stop_ = true; for (auto &t : threads_) t.join(); }
  void post(std::function<void()> f) {
    Lane &lane = *lanes_[(lane_ >= 0 ? lane_ : turn_++) % lanes_.size()];
    ++live_;
    std::lock_guard<std::mutex> l(lane.mu);
    lane.jobs.push_back(std::move(f));
  }
  void helpUntil(Pending &group) { while (!group.none()) if (!runOne()) usleep(100); }
  static int laneIndex() { return lane_; }
private:
  bool runOne() {
    for (size_t k = 0; k < lanes_.size(); ++k) {
      Lane &lane = *lanes_[((lane_ < 0 ? 0 : lane_) + k) % lanes_.size()];
      std::unique_lock<std::mutex> l(lane.mu);
      if (lane.jobs.empty()) continue;
      std::function<void()> f;
      if (k == 0) { f = std::move(lane.jobs.back()); lane.jobs.pop_back(); }
      else { f = std::move(lane.jobs.front()); lane.jobs.pop_front(); }
      l.unlock();
      f();
      --live_;
      return true;
    }
    return false;
  }
  static inline thread_local int lane_ = -1;
  std::vector<std::unique_ptr<Lane>> lanes_;
  std::atomic<int> turn_{0}, live_{0};
  std::atomic<bool> stop_{false};
  std::vector<std::thread> threads_;
};
