#include "thread_pool.h"

ThreadPool::ThreadPool(int threads) {
  for (int i = 0; i < threads; ++i)
    workers_.emplace_back([this] { work(); });
}

ThreadPool::~ThreadPool() {
  {
    std::lock_guard lock(mutex_);
    closing_ = true;
  }
  changed_.notify_all();
  for (std::thread &worker : workers_)
    worker.join();
}

void ThreadPool::post(std::function<void()> job) {
  std::lock_guard lock(mutex_);
  jobs_.push(std::move(job));
  changed_.notify_one();
}

void ThreadPool::work() {
  for (;;) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return closing_ || !jobs_.empty(); });
    if (jobs_.empty())
      return;
    std::function<void()> job = std::move(jobs_.front());
    jobs_.pop();
    lock.unlock();
    job();
  }
}
