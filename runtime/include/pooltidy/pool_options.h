// How to set up a thread_pool.

#ifndef POOLTIDY_POOL_OPTIONS_H
#define POOLTIDY_POOL_OPTIONS_H

#include <chrono>
#include <cstddef>
#include <exception>
#include <functional>
#include <limits>
#include <string>

namespace pooltidy {

struct pool_options {
  /// What errors call the pool. By default, the place where it was made.
  std::string name{};
  /// How many tasks may wait to start. Beyond that, submitting blocks.
  std::size_t max_queued = std::numeric_limits<std::size_t>::max();
  /// Times each task, for `thread_pool::measured()`.
  bool measure = false;
  /// Called on the worker with an exception from a task that has no future.
  /// Without it, the program terminates, as it does for `std::thread`.
  std::function<void(std::exception_ptr)> on_error{};
};

/// The size of a pool that starts with one thread, adds another whenever a task
/// finds none free, and retires all but one when they are idle.
struct cached {
  std::size_t max_threads;
  std::chrono::milliseconds idle_timeout = std::chrono::minutes(1);
};

} // namespace pooltidy

#endif
