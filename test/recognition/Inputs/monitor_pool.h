// A pool whose state lives in a generic monitor; quiesce() waits until nothing is queued or running.
#pragma once
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

template <class T> class Monitor {
public:
  template <class Ready, class F> auto when(Ready ready, F action) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return ready(value_); });
    changed_.notify_all();
    return action(value_);
  }
  template <class F> auto with(F action) { return when([](T &) { return true; }, action); }

private:
  std::mutex mutex_;
  std::condition_variable changed_;
  T value_{};
};

class MonitorPool {
  using Job = std::function<void()>;
  struct State { std::deque<Job> jobs; int open = 0; };

public:
  struct Options { int threads = 2; const char *name = "pool"; };
  explicit MonitorPool(Options options) {
    for (int i = 0; i < options.threads; ++i) threads_.emplace_back([this] { work(); });
  }
  ~MonitorPool() {
    quiesce();
    for (std::size_t i = 0; i < threads_.size(); ++i) defer(nullptr);
  }
  void defer(Job job) { state_.with([&](State &s) { s.jobs.push_back(std::move(job)); ++s.open; }); }
  void quiesce() { state_.when([](State &s) { return s.open == 0; }, [](State &) {}); }

private:
  void work() {
    while (Job job = state_.when([](State &s) { return !s.jobs.empty(); },
                                 [](State &s) { Job first = std::move(s.jobs.front()); s.jobs.pop_front(); return first; })) {
      job();
      state_.with([](State &s) { --s.open; });
    }
  }
  Monitor<State> state_;
  std::vector<std::jthread> threads_;
};
