// The result of a task.
//
// `get()` blocks, and throws `starvation_error` if it could never return.
// `join()` on a worker of the task's pool runs the task there if it has not
// started, so a task can wait for its children on a pool of any size.
//
// All that the task did, and the destruction of its captures, happens before a
// wait for it returns. One thread at a time may use a future. Destroying one
// neither waits for its task nor cancels it, and it may outlive its pool.

#ifndef POOLTIDY_FUTURE_H
#define POOLTIDY_FUTURE_H

#include <pooltidy/detail/scheduler.h>

#include <chrono>
#include <exception>
#include <source_location>
#include <stdexcept>
#include <utility>

namespace pooltidy {

template <class T> class future {
public:
  future() noexcept = default;

  /// False once the result has been taken, or the future moved from. The other
  /// members then throw `std::logic_error`.
  [[nodiscard]] bool valid() const noexcept { return task_ != nullptr; }

  [[nodiscard]] bool ready() const { return task().done(); }

  /// Blocks until the task has ended, and leaves the result in place.
  void
  wait(std::source_location where = std::source_location::current()) const {
    if (!ready())
      task().wait({.where = where});
  }

  /// Returns whether the task ended in time.
  template <class Rep, class Period>
  [[nodiscard]] bool wait_for(std::chrono::duration<Rep, Period> time) const {
    return task().wait({.deadline = detail::deadline_after(time)});
  }

  template <class Clock, class Duration>
  [[nodiscard]] bool
  wait_until(std::chrono::time_point<Clock, Duration> deadline) const {
    // In floating point, so that the extremes do not overflow.
    const std::chrono::time_point<Clock, std::chrono::duration<long double>>
        end = deadline;
    while (!wait_for(end - Clock::now()))
      if (Clock::now() >= end)
        return false;
    return true;
  }

  /// Waits, then returns the task's result or throws its exception. If the wait
  /// itself throws, the future stays valid and the task will still run.
  T get(std::source_location where = std::source_location::current()) {
    wait(where);
    const auto ended = std::move(task_);
    if (ended->error)
      std::rethrow_exception(std::exchange(ended->error, nullptr));
    return ended->take();
  }

  /// As `get()`, but a worker of the task's pool runs the task if no other has
  /// started it. Beyond that it runs only tasks that this one cannot end
  /// without: those of its local `task_group`s.
  T join(std::source_location where = std::source_location::current()) {
    if (auto *pool = detail::scheduler::current_for(task())) {
      pool->run_here(*task_);
      pool->assist(*task_);
    }
    return get(where);
  }

private:
  friend class thread_pool;

  detail::result_task<T> &task() const {
    if (!task_)
      throw std::logic_error("this future has no task");
    return *task_;
  }

  detail::task_ptr<detail::result_task<T>> task_;
};

} // namespace pooltidy

#endif
