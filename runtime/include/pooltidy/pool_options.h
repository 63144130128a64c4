// How to set up a thread_pool.

#ifndef POOLTIDY_POOL_OPTIONS_H
#define POOLTIDY_POOL_OPTIONS_H

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <limits>
#include <string>

namespace pooltidy {

/// What submitting does when `max_queued` tasks are waiting already.
enum class full_queue : std::uint8_t { block, run_in_caller };

struct pool_options {
  /// What errors and threads are called. By default, errors give its place.
  std::string name{};
  /// How many tasks may wait to start.
  std::size_t max_queued = std::numeric_limits<std::size_t>::max();
  /// Times each task, for `thread_pool::measured()`.
  bool measure = false;
  /// Called, on any thread and with the task's task-locals, with each exception
  /// that no wait delivers. Without it, one from a posted task terminates the
  /// program, as for `std::thread`, and the rest go to standard error.
  std::function<void(std::exception_ptr)> on_error{};
  /// Called on each new worker before its first task, with a number below the
  /// pool's size that no other living worker has.
  std::function<void(std::size_t)> on_start{};
  full_queue when_full = full_queue::block;
  /// Lets a thread that is in no pool run the tasks of a group that it waits
  /// for, which then share its thread-locals. It has no effect with `on_start`,
  /// `measure`, or a size of one.
  bool run_in_waiter = false;
};

/// The size of a pool that starts with one thread, adds another whenever a task
/// finds none free, and retires all but one when they are idle.
struct cached {
  std::size_t max_threads;
  std::chrono::milliseconds idle_timeout = std::chrono::minutes(1);
};

} // namespace pooltidy

#endif
