// Threads that resume coroutines; Async starts eagerly and join() blocks until it ends.
#pragma once
#include <atomic>
#include <condition_variable>
#include <coroutine>
#include <deque>
#include <exception>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

class CoroPool {
public:
  explicit CoroPool(int count) {
    for (int i = 0; i < count; ++i)
      threads_.emplace_back([this] { while (auto next = take()) next.resume(); });
  }
  ~CoroPool() {
    { std::lock_guard lock(mutex_); over_ = true; }
    changed_.notify_all();
    for (auto &thread : threads_) thread.join();
  }
  struct Hop {
    CoroPool &pool;
    bool await_ready() const { return false; }
    void await_suspend(std::coroutine_handle<> caller) { pool.put(caller); }
    void await_resume() const {}
  };
  Hop schedule() { return {*this}; }

private:
  void put(std::coroutine_handle<> handle) {
    std::lock_guard lock(mutex_);
    ready_.push_back(handle);
    changed_.notify_one();
  }
  std::coroutine_handle<> take() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return over_ || !ready_.empty(); });
    if (ready_.empty()) return {};
    auto handle = ready_.front();
    ready_.pop_front();
    return handle;
  }
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::coroutine_handle<>> ready_;
  bool over_ = false;
  std::vector<std::thread> threads_;
};

struct Async {
  std::shared_ptr<std::atomic<int>> ended;
  void join() { ended->wait(0); }
  struct promise_type {
    std::shared_ptr<std::atomic<int>> ended = std::make_shared<std::atomic<int>>(0);
    Async get_return_object() { return {ended}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() { ended->store(1); ended->notify_all(); }
    void unhandled_exception() { std::terminate(); }
  };
};
