// What the runtime's tests share.

#ifndef POOLTIDY_TEST_RUNTIME_SUPPORT_H
#define POOLTIDY_TEST_RUNTIME_SUPPORT_H

#include <pooltidy/runtime.h>

#include <gtest/gtest.h>

#include <atomic>
#include <chrono>
#include <latch>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

using namespace pooltidy;
using namespace std::chrono_literals;

#ifdef SANITIZED
inline constexpr bool sanitized = true;
#else
inline constexpr bool sanitized = false;
#endif

/// Long enough that another thread has normally gone to sleep by then. A test
/// passes either way; this only steers it to the slow path.
inline void let_others_sleep() { std::this_thread::sleep_for(10ms); }

/// Polls for something that must happen.
template <class Predicate> bool eventually(Predicate holds) {
  const auto end = std::chrono::steady_clock::now() + 60s;
  while (!holds() && std::chrono::steady_clock::now() < end)
    std::this_thread::sleep_for(200us);
  return holds();
}

/// The message of the `starvation_error` that `action` throws, or "".
template <class Action> std::string starvation_of(Action action) {
  try {
    action();
    return "";
  } catch (const starvation_error &error) {
    return error.what();
  }
}

inline bool contains(const std::string &text, const std::string &part) {
  return text.find(part) != std::string::npos;
}

inline void await_stop(std::stop_token stop) {
  EXPECT_TRUE(eventually([&] { return stop.stop_requested(); }));
}

inline void fail_with(const char *text) { throw std::range_error(text); }

inline int make_resource() { return 0; }

/// Collects the messages that reach `on_error`.
class error_log {
public:
  std::function<void(std::exception_ptr)> handler() {
    return [this](const std::exception_ptr &error) {
      try {
        std::rethrow_exception(error);
      } catch (const std::exception &thrown) {
        const std::lock_guard lock(mutex_);
        text_ += thrown.what();
      }
    };
  }

  std::string take() {
    const std::lock_guard lock(mutex_);
    return std::exchange(text_, "");
  }

private:
  std::mutex mutex_;
  std::string text_;
};

/// Keeps one worker of a pool busy until it is opened or destroyed.
class gate {
public:
  explicit gate(thread_pool &pool)
      : task_(pool.submit([this] {
          entered_.count_down();
          opened_.wait();
        })) {
    entered_.wait();
  }
  ~gate() { open(); }

  void open() {
    if (!task_.valid())
      return;
    opened_.count_down();
    task_.get();
  }

private:
  std::latch entered_{1}, opened_{1};
  future<void> task_;
};

#endif
