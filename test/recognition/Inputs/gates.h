// Home-made wait group, semaphore, future and spin barrier.
#pragma once
#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <utility>
#include <unistd.h>

inline void pauseMs(int ms) { usleep(ms * 1000); }
class Pending {
public:
  void begin(int n = 1) { open_.fetch_add(n); }
  void end() { std::lock_guard<std::mutex> l(mu_); if (open_.fetch_sub(1) == 1) zero_.notify_all(); }
  bool none() { std::lock_guard<std::mutex> l(mu_); return open_.load() == 0; }
  void drain() { std::unique_lock<std::mutex> l(mu_); while (open_.load() != 0) zero_.wait(l); }
private:
  std::atomic<int> open_{0};
  std::mutex mu_;
  std::condition_variable zero_;
};
class Semaphore {
public:
  explicit Semaphore(int permits = 0) : permits_(permits) {}
  void down(int n = 1) { std::unique_lock<std::mutex> l(mu_); cv_.wait(l, [&] { return permits_ >= n; }); permits_ -= n; }
  bool tryDown() { std::lock_guard<std::mutex> l(mu_); if (permits_ == 0) return false; --permits_; return true; }
  void up(int n = 1) { std::lock_guard<std::mutex> l(mu_); permits_ += n; cv_.notify_all(); }
private:
  std::mutex mu_;
  std::condition_variable cv_;
  int permits_;
};
namespace lite {
template <class T> struct Cell { std::mutex mu; std::condition_variable cv; bool set = false; T value{}; };
template <class T> class Future {
public:
  explicit Future(std::shared_ptr<Cell<T>> c) : cell_(std::move(c)) {}
  void wait() const { std::unique_lock<std::mutex> l(cell_->mu); while (!cell_->set) cell_->cv.wait(l); }
  T value() const { wait(); return cell_->value; }
private:
  std::shared_ptr<Cell<T>> cell_;
};
template <class T> class Promise {
public:
  Future<T> future() const { return Future<T>(cell_); }
  void resolve(T v) const {
    { std::lock_guard<std::mutex> l(cell_->mu); cell_->value = std::move(v); cell_->set = true; }
    cell_->cv.notify_all();
  }
private:
  std::shared_ptr<Cell<T>> cell_ = std::make_shared<Cell<T>>();
};
template <class Executor, class F> auto via(Executor &ex, F f) {
  Promise<decltype(f())> p;
  auto result = p.future();
  ex.post([p, f = std::move(f)]() mutable { p.resolve(f()); });
  return result;
}
}
class SpinBarrier {
public:
  explicit SpinBarrier(int n) : n_(n) {}
  void sync() {
    const int phase = phase_.load();
    if (count_.fetch_add(1) + 1 == n_) { count_ = 0; phase_++; }
    else while (phase_.load() == phase) usleep(200);
  }
private:
  const int n_;
  std::atomic<int> count_{0}, phase_{0};
};
