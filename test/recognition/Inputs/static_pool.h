// Pool of N jthreads, fixed by a template argument, with hooks around each task.
#pragma once
#include <array>
#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

template <std::size_t N> class static_pool {
public:
  static constexpr std::size_t width = N;
  std::function<void()> after_each;
  static_pool() {
    for (auto &w : workers_) w = std::jthread([this](std::stop_token st) { pump(st); });
  }
  template <class F, class... A> auto spawn(F f, A... a) {
    std::packaged_task<std::invoke_result_t<F, A...>()> task([=]() mutable { return std::invoke(f, a...); });
    auto result = task.get_future();
    std::lock_guard lk(mx_);
    tasks_.emplace_back([t = std::move(task)]() mutable { t(); });
    cv_.notify_one();
    return result;
  }
private:
  std::optional<std::packaged_task<void()>> take(std::stop_token st) {
    std::unique_lock lk(mx_);
    if (!cv_.wait(lk, st, [&] { return !tasks_.empty(); })) return std::nullopt;
    auto t = std::move(tasks_.front());
    tasks_.pop_front();
    return t;
  }
  void pump(std::stop_token st) {
    while (auto t = take(st)) {
      (*t)();
      if (after_each) after_each();
    }
  }
  std::mutex mx_;
  std::condition_variable_any cv_;
  std::deque<std::packaged_task<void()>> tasks_;
  std::array<std::jthread, N> workers_;
};
