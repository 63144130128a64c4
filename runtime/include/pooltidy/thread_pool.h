// A pool of threads that reports starvation instead of hanging.
//
//   pooltidy::thread_pool pool(4, {.name = "render"});
//   auto page = pool.submit([&] {
//     auto header = pool.submit(load_header);
//     return header.join() + body();
//   });
//   send(page.get());
//
// Any thread may call any member. The tasks that one thread submits are taken
// in order, and a pool of one thread runs all its tasks in order; `join()` and
// `task_group::wait()` are the one exception. Submitting a task happens before
// it starts.

#ifndef POOLTIDY_THREAD_POOL_H
#define POOLTIDY_THREAD_POOL_H

#include <pooltidy/detail/scheduler.h>
#include <pooltidy/errors.h>
#include <pooltidy/future.h>
#include <pooltidy/measurement.h>
#include <pooltidy/pool_options.h>
#include <pooltidy/task_local.h>
#include <pooltidy/timer.h>

#include <chrono>
#include <concepts>
#include <cstddef>
#include <memory>
#include <source_location>
#include <stdexcept>
#include <type_traits>
#include <utility>

namespace pooltidy {
namespace detail {

template <class F>
concept task_function = std::constructible_from<std::decay_t<F>, F> &&
                        std::invocable<std::decay_t<F>>;

template <class F, class R = std::invoke_result_t<std::decay_t<F>>>
using result_of = std::conditional_t<std::is_lvalue_reference_v<R>, R,
                                     std::remove_cvref_t<R>>;

} // namespace detail

class thread_pool {
  using location = std::source_location;

public:
  /// A pool of exactly `threads` threads.
  explicit thread_pool(std::size_t threads, pool_options options = {},
                       location where = location::current())
      : thread_pool({threads, threads, {}}, where, std::move(options)) {}

  /// A pool that grows and shrinks with its load.
  explicit thread_pool(cached size, pool_options options = {},
                       location where = location::current())
      : thread_pool({1, size.max_threads, detail::clamped(size.idle_timeout)},
                    where, std::move(options)) {}

  thread_pool(const thread_pool &) = delete;
  thread_pool &operator=(const thread_pool &) = delete;

  /// Shuts the pool down. Its own tasks must not destroy it.
  ~thread_pool() { stop({.where = made_at_, .in_destructor = true}); }

  /// Queues a task whose result is not needed. Blocks while the queue is full.
  /// Throws `shutdown_error` and `starvation_error`.
  template <detail::task_function F>
  void post(F &&function, location where = location::current()) {
    scheduler_.limit().enter(where);
    if (!push_posted(std::forward<F>(function)))
      refuse();
  }

  /// As `post`, but returns false if the queue is full, leaving `function`
  /// untouched, or if the pool has been shut down.
  template <detail::task_function F> [[nodiscard]] bool try_post(F &&function) {
    return scheduler_.limit().try_enter() &&
           push_posted(std::forward<F>(function));
  }

  /// As `post`, with a future for the task's result or exception.
  template <detail::task_function F>
  [[nodiscard]] future<detail::result_of<F>>
  submit(F &&function, location where = location::current()) {
    future<detail::result_of<F>> result;
    result.task_ =
        push_awaited<detail::result_of<F>>(std::forward<F>(function), where);
    return result;
  }

  /// Queues a task once `delay` has passed.
  template <class Rep, class Period, detail::task_function F>
  timer post_after(std::chrono::duration<Rep, Period> delay, F &&function) {
    return schedule(detail::clamped(delay), {}, std::forward<F>(function));
  }

  /// Queues a task every `period`, starting one period from now. Runs never
  /// overlap, and those that fall due during another are skipped.
  template <class Rep, class Period, detail::task_function F>
  timer post_every(std::chrono::duration<Rep, Period> period, F &&function) {
    const auto beat = detail::clamped(period);
    if (beat == beat.zero())
      throw std::invalid_argument("a period must be positive");
    return schedule(beat, beat, std::forward<F>(function));
  }

  /// Refuses new work, finishes what was accepted, and joins the threads. The
  /// pool's own tasks may still submit, since that is part of their work.
  /// Timers that are not yet due are cancelled; the result is how many
  /// `post_after` tasks that dropped.
  std::size_t shutdown(location where = location::current()) {
    return stop({.where = where});
  }

  /// Whether a shutdown has begun. A task that reposts itself stops on this.
  [[nodiscard]] bool stopping() const noexcept { return scheduler_.closed(); }

  /// The number of threads now.
  [[nodiscard]] std::size_t size() const noexcept {
    return scheduler_.threads();
  }

  /// Throws `std::logic_error` without `pool_options::measure`.
  [[nodiscard]] measurement measured() const {
    if (const detail::meter *meter = scheduler_.measurements())
      return meter->totals();
    throw std::logic_error("'" + scheduler_.name +
                           "' was made without pool_options::measure");
  }

private:
  friend class task_group;

  thread_pool(detail::crew_size size, location where, pool_options options)
      : made_at_(where),
        timetable_(std::make_shared<detail::timetable>(scheduler_)),
        scheduler_(size, checked(size, std::move(options), where)) {}

  static pool_options checked(detail::crew_size size, pool_options options,
                              location where) {
    // The upper bound catches a negative number.
    if (size.max_threads == 0 || size.max_threads > 1'000'000)
      throw std::invalid_argument("a pool needs from 1 to 1000000 threads");
    if (options.max_queued == 0)
      throw std::invalid_argument("max_queued must be at least 1");
    if (options.name.empty())
      options.name = "pool at " + detail::to_string(where);
    return options;
  }

  template <class F> bool push_posted(F &&function) {
    return scheduler_.push([&] {
      return detail::task_ptr<>(
          new detail::posted_task<std::decay_t<F>>(std::forward<F>(function)));
    });
  }

  template <class R, class F>
  detail::task_ptr<detail::result_task<R>>
  push_awaited(F &&function, location where, const void *group = nullptr) {
    detail::task_ptr<detail::result_task<R>> awaited;
    scheduler_.limit().enter(where);
    if (!scheduler_.push(
            [&] {
              awaited.reset(new detail::submitted_task<R, std::decay_t<F>>(
                  std::forward<F>(function), scheduler_, where));
              return detail::task_ptr<>(awaited.get()); // The second share.
            },
            group))
      refuse();
    return awaited;
  }

  template <class F>
  timer schedule(detail::clock::duration delay, detail::clock::duration period,
                 F &&function) {
    auto call = with_task_locals(std::forward<F>(function));
    const std::shared_ptr<detail::appointment> added =
        std::make_shared<detail::appointment_with<decltype(call)>>(
            std::move(call));
    added->owner = timetable_;
    added->due = detail::clock::now() + delay;
    added->period = period;
    timer handle;
    // A task that is being drained gets a timer that is already cancelled.
    if (added->owner->add(added))
      handle.appointment_ = added;
    else if (!scheduler_.on_worker())
      refuse();
    return handle;
  }

  std::size_t stop(const detail::wait_options &options) {
    const std::size_t dropped = timetable_->stop();
    scheduler_.shutdown(options);
    return dropped;
  }

  [[noreturn]] void refuse() const {
    throw shutdown_error("'" + scheduler_.name + "' has been shut down");
  }

  const location made_at_;
  // First, because nothing may throw once the threads have started.
  const std::shared_ptr<detail::timetable> timetable_;
  detail::scheduler scheduler_;
};

} // namespace pooltidy

#endif
