// What the runtime's tests share.

#ifndef POOLTIDY_TEST_RUNTIME_SUPPORT_H
#define POOLTIDY_TEST_RUNTIME_SUPPORT_H

#include <pooltidy/runtime.h>

#include <gtest/gtest.h>

#include <atomic>
#include <chrono>
#include <latch>
#include <memory>
#include <string>
#include <thread>
#include <vector>

using namespace pooltidy;
using namespace std::chrono_literals;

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
