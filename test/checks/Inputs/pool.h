// A home-made pool, with no annotation and no model.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

class Pool {
public:
  explicit Pool(int threads) {
    for (int i = 0; i < threads; ++i)
      workers_.emplace_back([this] { serve(); });
  }

  ~Pool() {
    {
      std::lock_guard lock(mutex_);
      closing_ = true;
    }
    changed_.notify_all();
    for (std::thread &worker : workers_)
      worker.join();
  }

  void post(std::function<void()> job) {
    std::lock_guard lock(mutex_);
    jobs_.push_back(std::move(job));
    changed_.notify_one();
  }

  std::future<void> submit(std::function<void()> job) {
    auto done = std::make_shared<std::promise<void>>();
    std::future<void> result = done->get_future();
    post([job, done] {
      job();
      done->set_value();
    });
    return result;
  }

  /// Runs queued jobs until the result is there.
  void help_until(std::future<void> &result) {
    while (result.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
      if (!run_one())
        std::this_thread::yield();
  }

  bool on_worker() const { return current_ == this; }
  int width() const { return workers_.size(); }

private:
  bool run_one() {
    std::unique_lock lock(mutex_);
    if (jobs_.empty())
      return false;
    std::function<void()> job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    job();
    return true;
  }

  void serve() {
    current_ = this;
    for (;;) {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [this] { return closing_ || !jobs_.empty(); });
      if (jobs_.empty())
        return;
      std::function<void()> job = std::move(jobs_.front());
      jobs_.pop_front();
      lock.unlock();
      job();
    }
  }

  static inline thread_local Pool *current_ = nullptr;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> jobs_;
  bool closing_ = false;
  std::vector<std::thread> workers_;
};
