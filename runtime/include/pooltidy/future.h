// The result of a task.
//
// `get()` blocks, and throws `starvation_error` if it could never return.
// `join()` on a worker of the task's pool runs the task there if it has not
// started, so a task can wait for its children on a pool of any size. `then()`
// does not wait at all.
//
// All that the task did, and the destruction of its captures, happens before a
// wait for it returns. One thread at a time may use a future. Destroying one
// neither waits for its task nor cancels it, and it may outlive its pool.

#ifndef POOLTIDY_FUTURE_H
#define POOLTIDY_FUTURE_H

#include <pooltidy/detail/continuation.h>
#include <pooltidy/detail/helping.h>

#include <chrono>
#include <source_location>
#include <stdexcept>
#include <utility>

namespace pooltidy {

class thread_pool;
template <class T> class future;

namespace detail {

/// How the parts of the runtime reach into each other.
struct access {
  template <class Pool> static scheduler &scheduler_of(Pool &pool) noexcept {
    return pool.scheduler_;
  }
  template <class T> static result_ptr<T> take_task(future<T> &from) {
    from.task(); // Throws if it has none.
    return std::move(from.task_);
  }
  template <class T> static future<T> future_of(result_task<T> &task) noexcept {
    future<T> result;
    result.task_.reset(&task);
    return result;
  }
};

} // namespace detail

template <class T> class future {
  using location = std::source_location;

public:
  future() noexcept = default;

  /// False once the result has been taken, or the future moved from. The other
  /// members then throw `std::logic_error`.
  [[nodiscard]] bool valid() const noexcept { return task_ != nullptr; }

  [[nodiscard]] bool ready() const { return task().done(); }

  /// Blocks until the task has ended, and leaves the result in place.
  void wait(location where = location::current()) const {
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
  T get(location where = location::current()) {
    wait(where);
    const auto ended = std::move(task_);
    return ended->take();
  }

  /// As `get()`, but a worker runs the task, and the tasks that it follows, if
  /// they are queued on its pool. Beyond that it runs only tasks that these
  /// cannot end without: those of their local `task_group`s.
  T join(location where = location::current()) {
    if (detail::scheduler *pool = detail::scheduler::current();
        pool && !ready())
      detail::joiner::join(*pool, *task_, where);
    return get(where);
  }

  /// Takes this future's task, and when that has ended queues `function` on
  /// `pool` with its result. An exception skips `function`, and passes on to
  /// the new future. Throws `shutdown_error`.
  template <detail::continuation_of<T> F>
  [[nodiscard]] auto then(thread_pool &pool, F &&function,
                          location where = location::current()) {
    task(); // Throws if it has none.
    return detail::access::future_of(
        detail::continue_with(detail::access::scheduler_of(pool), task_,
                              std::forward<F>(function), where));
  }

private:
  friend detail::access;

  detail::result_task<T> &task() const {
    if (!task_)
      throw std::logic_error("this future has no task");
    return *task_;
  }

  detail::result_ptr<T> task_;
};

} // namespace pooltidy

#endif
