// A home-made pool: a fixed number of threads over one queue.
#pragma once

#include <condition_variable>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <queue>
#include <thread>
#include <vector>

class ThreadPool {
public:
  explicit ThreadPool(int threads);
  ~ThreadPool();

  template <class Task> auto submit(Task task) {
    using Result = decltype(task());
    auto job = std::make_shared<std::packaged_task<Result()>>(std::move(task));
    std::future<Result> result = job->get_future();
    post([job] { (*job)(); });
    return result;
  }

private:
  void post(std::function<void()> job);
  void work();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::queue<std::function<void()>> jobs_;
  bool closing_ = false;
  std::vector<std::thread> workers_;
};
