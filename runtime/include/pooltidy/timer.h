// A handle on a delayed or periodic task.

#ifndef POOLTIDY_TIMER_H
#define POOLTIDY_TIMER_H

#include <pooltidy/detail/timetable.h>

#include <memory>
#include <source_location>

namespace pooltidy {

/// Destroying it does not cancel the task, and it may outlive the pool.
class timer {
public:
  timer() noexcept = default;

  /// Prevents every run that has not started, and returns whether there was
  /// one. It does not wait for a run under way.
  bool cancel() const noexcept {
    const auto pending = appointment_.lock();
    return pending && pending->owner->cancel(*pending);
  }

  /// As `cancel()`, and then waits for a run under way, unless that is the
  /// caller. Throws `starvation_error`.
  bool cancel_and_wait(
      std::source_location where = std::source_location::current()) const {
    const auto pending = appointment_.lock();
    if (!pending)
      return false;
    const bool prevented = pending->owner->cancel(*pending);
    if (pending->runner != detail::this_thread().id)
      detail::wait_for(detail::last_run(*pending), {.where = where});
    return prevented;
  }

private:
  friend class thread_pool;

  std::weak_ptr<detail::appointment> appointment_;
};

} // namespace pooltidy

#endif
