// Home-made event, countdown, one-shot value and cyclic barrier.
#pragma once
#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>
#include <unistd.h>

inline void nap(int ms) { usleep(ms * 1000); }
class Notification {
public:
  void notify() { std::lock_guard<std::mutex> g(m_); fired_ = true; cv_.notify_all(); }
  void await() { std::unique_lock<std::mutex> g(m_); while (!fired_) cv_.wait(g); }
  bool awaitFor(int ms) {
    std::unique_lock<std::mutex> g(m_);
    return cv_.wait_for(g, std::chrono::milliseconds(ms), [this] { return fired_; });
  }
  bool fired() { std::lock_guard<std::mutex> g(m_); return fired_; }
private:
  std::mutex m_;
  std::condition_variable cv_;
  bool fired_ = false;
};
class CountDown {
public:
  explicit CountDown(int n) : left_(n) {}
  void tick() { std::lock_guard<std::mutex> g(m_); if (--left_ <= 0) cv_.notify_all(); }
  void await() { std::unique_lock<std::mutex> g(m_); cv_.wait(g, [&] { return left_ <= 0; }); }
private:
  std::mutex m_;
  std::condition_variable cv_;
  int left_;
};
template <class T> class Later {
  struct State { std::mutex m; std::condition_variable cv; std::optional<T> value; };
  std::shared_ptr<State> s_ = std::make_shared<State>();
public:
  void fill(T v) const { std::lock_guard<std::mutex> g(s_->m); s_->value = std::move(v); s_->cv.notify_all(); }
  bool ready() const { std::lock_guard<std::mutex> g(s_->m); return s_->value.has_value(); }
  T take() const {
    std::unique_lock<std::mutex> g(s_->m);
    s_->cv.wait(g, [this] { return s_->value.has_value(); });
    return *s_->value;
  }
};
class CyclicBarrier {
public:
  explicit CyclicBarrier(unsigned parties) : parties_(parties) {}
  void meet() {
    std::unique_lock<std::mutex> g(m_);
    unsigned round = round_;
    if (++here_ == parties_) { here_ = 0; ++round_; cv_.notify_all(); return; }
    cv_.wait(g, [&] { return round != round_; });
  }
private:
  std::mutex m_;
  std::condition_variable cv_;
  unsigned parties_, here_ = 0, round_ = 0;
};
