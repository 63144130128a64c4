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
// it starts. A task whose first parameter is a `std::stop_token` gets the
// pool's.

#ifndef POOLTIDY_THREAD_POOL_H
#define POOLTIDY_THREAD_POOL_H

#include <pooltidy/detail/submission.h>
#include <pooltidy/errors.h>
#include <pooltidy/future.h>
#include <pooltidy/measurement.h>
#include <pooltidy/pool_options.h>
#include <pooltidy/task_local.h>
#include <pooltidy/timer.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <concepts>
#include <cstddef>
#include <memory>
#include <mutex>
#include <source_location>
#include <span>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <utility>

namespace pooltidy {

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
  /// Throws `shutdown_error`.
  template <detail::task_function F>
  void post(F &&function, location where = location::current()) {
    detail::submission entry(scheduler_, detail::if_full::as_configured, where);
    post_call(entry, std::forward<F>(function));
  }

  /// The same, with copies of the arguments, as for `std::thread`.
  template <class F, class First, class... Rest>
    requires detail::task_function<F, First, Rest...>
  void post(F &&function, First &&first, Rest &&...rest) {
    detail::submission entry(scheduler_, detail::if_full::as_configured);
    post_call(entry, std::forward<F>(function), std::forward<First>(first),
              std::forward<Rest>(rest)...);
  }

  /// As `post`, but returns false, leaving `function` untouched, if the queue
  /// is full or the pool has been shut down.
  template <detail::task_function F> [[nodiscard]] bool try_post(F &&function) {
    detail::submission entry(scheduler_, detail::if_full::refuse);
    if (entry.accepted())
      post_call(entry, std::forward<F>(function));
    return entry.accepted();
  }

  /// As `post`, with a future for the task's result or exception.
  template <detail::task_function F>
  [[nodiscard]] auto submit(F &&function,
                            location where = location::current()) {
    return submit_call(where, std::forward<F>(function));
  }

  template <class F, class First, class... Rest>
    requires detail::task_function<F, First, Rest...>
  [[nodiscard]] auto submit(F &&function, First &&first, Rest &&...rest) {
    return submit_call({}, std::forward<F>(function),
                       std::forward<First>(first), std::forward<Rest>(rest)...);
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

  /// Waits for a moment when no task is running, queued or awaiting a future.
  /// Timers that are not yet due do not count. Throws `starvation_error`.
  void wait_idle(location where = location::current()) {
    scheduler_.wait_idle({.where = where});
  }

  /// Refuses new work, finishes what was accepted, and joins the threads. The
  /// pool's own tasks may still submit, since that is part of their work.
  /// Timers that are not yet due are cancelled; the result is how many
  /// `post_after` tasks that dropped.
  std::size_t shutdown(location where = location::current()) {
    stop({.where = where});
    return scheduler_.dropped.exchange(0);
  }

  /// As `shutdown()`, but returns false if work is left after `time`. That work
  /// goes on.
  template <class Rep, class Period>
  [[nodiscard]] bool shutdown_for(std::chrono::duration<Rep, Period> time) {
    return stop({.deadline = detail::deadline_after(time)});
  }

  /// As `shutdown()`, but also drops, and counts, the tasks that have not
  /// started. Their waiters get `shutdown_error`.
  std::size_t shutdown_now(location where = location::current()) {
    scheduler_.drop_from_now_on();
    close(nullptr);
    scheduler_.drop_queued();
    return shutdown(where);
  }

  /// Whether a shutdown has begun. A task that reposts itself stops on this.
  [[nodiscard]] bool stopping() const noexcept { return scheduler_.closed(); }

  /// Stop is requested when a shutdown begins.
  [[nodiscard]] std::stop_token stop_token() const noexcept {
    return scheduler_.stop_token();
  }

  /// The number of threads now.
  [[nodiscard]] std::size_t size() const noexcept {
    return scheduler_.threads().size();
  }

  /// Takes no lock, and costs the tasks nothing.
  [[nodiscard]] pool_activity activity() const noexcept {
    const std::size_t blocked = scheduler_.blocked;
    return {.queued = scheduler_.queued(),
            .running = std::max(scheduler_.busy(), blocked) - blocked,
            .blocked = blocked};
  }

  /// Throws `std::logic_error` without `pool_options::measure`.
  [[nodiscard]] measurement measured() const {
    if (const detail::meter *meter = scheduler_.measurements())
      return meter->totals();
    throw std::logic_error("'" + scheduler_.name +
                           "' was made without pool_options::measure");
  }

private:
  friend detail::access;
  friend class asio_executor;
  friend std::size_t shutdown_together(std::span<thread_pool *const>, location);

  thread_pool(detail::crew_size size, location where, pool_options options)
      : made_at_(where),
        timetable_(std::make_shared<detail::timetable>(scheduler_)),
        scheduler_(size, checked(size, std::move(options)), where) {}

  static pool_options checked(detail::crew_size size, pool_options options) {
    // The upper bound catches a negative number.
    if (size.max_threads == 0 || size.max_threads > 1'000'000)
      throw std::invalid_argument("a pool needs from 1 to 1000000 threads");
    if (options.max_queued == 0)
      throw std::invalid_argument("max_queued must be at least 1");
    return options;
  }

  template <class... Call>
  void post_call(detail::submission &entry, Call &&...call) {
    detail::post(entry, [&] {
      return detail::bind_task(scheduler_, std::forward<Call>(call)...);
    });
  }

  template <class... Call> auto submit_call(location where, Call &&...call) {
    const auto make = [&] {
      return detail::bind_task(scheduler_, std::forward<Call>(call)...);
    };
    using function = decltype(make());
    using result = detail::as_result<std::invoke_result_t<function>>;
    detail::submission entry(scheduler_, detail::if_full::as_configured, where);
    auto &task =
        *new detail::submitted_task<result, function>(entry.origin(), make);
    entry.start(task);
    return detail::access::future_of<result>(task);
  }

  template <class F>
  timer schedule(detail::clock::duration delay, detail::clock::duration period,
                 F &&function) {
    if (!scheduler_.admits_caller())
      scheduler_.refuse();
    auto call = detail::bind_task(scheduler_, std::forward<F>(function));
    const std::shared_ptr<detail::appointment> added =
        std::make_shared<detail::appointment_with<decltype(call)>>(
            std::move(call));
    added->owner = timetable_;
    added->due = detail::clock::now() + delay;
    added->period = period;
    timer handle;
    if (added->owner->add(added))
      handle.appointment_ = added;
    else if (scheduler_.admits_caller()) // A task that is being drained.
      added->owner->drop(*added);
    else
      scheduler_.refuse();
    return handle;
  }

  void close(const void *circle) {
    scheduler_.close(circle);
    timetable_->stop();
  }

  bool stop(const detail::wait_options &options) {
    close(nullptr);
    return scheduler_.shutdown(options);
  }

  const location made_at_;
  // First, because nothing may throw once the threads have started.
  const std::shared_ptr<detail::timetable> timetable_;
  detail::scheduler scheduler_;
  std::once_flag asio_context_made_;
  std::shared_ptr<void> asio_context_;
};

/// Shuts down pools that post to each other: each takes work from all their
/// workers until none has any left. Returns the sum of what `shutdown()` does.
inline std::size_t shutdown_together(
    std::span<thread_pool *const> pools,
    std::source_location where = std::source_location::current()) {
  for (thread_pool *pool : pools)
    pool->scheduler_.join_circle(pools.front());
  for (thread_pool *pool : pools)
    pool->close(pools.front());
  // All were idle at once if none has worked between two looks at them all.
  std::vector<std::optional<std::uint64_t>> last(pools.size());
  for (bool settled = false; !settled;) {
    settled = true;
    for (std::size_t i = 0; i < pools.size(); ++i) {
      pools[i]->wait_idle(where);
      const auto now = pools[i]->scheduler_.threads().idle_since();
      settled &= std::exchange(last[i], now) == now && now;
    }
  }
  std::size_t dropped = 0;
  for (thread_pool *pool : pools)
    dropped += pool->shutdown(where);
  return dropped;
}

template <std::derived_from<thread_pool>... Pools>
std::size_t shutdown_together(thread_pool &first, Pools &...rest) {
  const std::array<thread_pool *, 1 + sizeof...(rest)> pools{&first, &rest...};
  return shutdown_together(pools, {});
}

/// A line for each thread of the process that is asleep in one of the runtime's
/// waits: where, for what, and which threads hold that up.
[[nodiscard]] inline std::string describe_waits() {
  return detail::waits().describe();
}

} // namespace pooltidy

#endif
