// Tasks that are waited for together, and that never outlive their group.
//
//   pooltidy::task_group group(pool);
//   for (auto &tile : tiles)
//     group.run([&tile] { render(tile); });
//   group.wait();
//
// Any thread may call `run` and `cancel`, the group's own tasks too; one thread
// at a time may wait. The pool must outlive the group.

#ifndef POOLTIDY_TASK_GROUP_H
#define POOLTIDY_TASK_GROUP_H

#include <pooltidy/detail/group_member.h>
#include <pooltidy/detail/helping.h>
#include <pooltidy/thread_pool.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <mutex>
#include <source_location>
#include <utility>

namespace pooltidy {
namespace detail {
template <class Turns> class shared_loop;
} // namespace detail

/// What becomes of a group's other tasks when one throws.
enum class on_failure : std::uint8_t { finish_rest, cancel_rest };

class task_group {
  using location = std::source_location;

public:
  explicit task_group(thread_pool &pool,
                      location where = location::current()) noexcept
      : task_group(pool, on_failure::finish_rest, where) {}

  task_group(thread_pool &pool, on_failure policy,
             location where = location::current()) noexcept
      : state_(detail::access::scheduler_of(pool),
               policy == on_failure::cancel_rest),
        made_at_(where) {}

  task_group(const task_group &) = delete;
  task_group &operator=(const task_group &) = delete;

  /// Waits as `wait()` does, but the tasks' exceptions go to `on_error`.
  [[gnu::always_inline]] ~task_group() {
    if (untried_ || started_ || newest_.load(std::memory_order_acquire))
      finish_all({.where = made_at_, .in_destructor = true});
    if (failed_ && std::uncaught_exceptions() == 0) [[unlikely]]
      failed_->terminate_if_unhandled_deadlock();
  }

  /// Submits a task to the pool, as a member of the group. If it takes a
  /// `std::stop_token`, a cancellation or the pool's shutdown requests a stop.
  template <detail::task_function F>
  void run(F &&function, location where = location::current()) {
    detail::submission entry(state_.pool, detail::if_full::as_configured,
                             where);
    run_as(entry, std::forward<F>(function));
  }

  /// Waits for every task, then throws the exception of the first that failed,
  /// if any. A worker of the pool runs the group's tasks that have not started,
  /// and those of groups local to them, and no others. With `run_in_waiter`, so
  /// may a thread that is in no pool, in the place of an idle worker. If the
  /// wait itself throws `starvation_error`, the tasks that have not started
  /// never will.
  void wait(location where = location::current()) {
    finish_all({.where = where});
    if (state_.cancelled()) [[unlikely]]
      state_.end_cancellation();
    if (failed_) [[unlikely]]
      std::exchange(failed_, nullptr)->rethrow();
  }

  /// Until `wait()` returns, tasks that have not started never will, and the
  /// rest are asked to stop.
  void cancel() noexcept { state_.cancel(); }

private:
  template <class> friend class detail::shared_loop;
  using member = detail::group_member;

  template <class F>
  [[gnu::always_inline]] void run_as(detail::submission &entry, F &&function) {
    const auto make = [&] {
      return detail::bind_task(state_, std::forward<F>(function));
    };
    member &added = *new detail::group_member_with<decltype(make())>(
        entry.origin(), state_, make);
    if constexpr (!std::is_trivially_destructible_v<decltype(make())>)
      added.set_aside();
    add(entry, added);
  }

  /// The task is a member before it can start, and the group may be gone as
  /// soon as the lock is released.
  [[gnu::always_inline]] void add(detail::submission &entry,
                                  member &added) noexcept {
    const void *helper = nullptr;
    {
      const std::lock_guard guard(lock_);
      member *older = newest_.load(std::memory_order_relaxed);
      added.sibling = --until_pruning_ == 0 ? prune(older) : older;
      newest_.store(&added, std::memory_order_release);
      entry.enqueue(added);
      helper = state_.call_nearest_helper(state_.pool.naps);
    }
    if (helper) [[unlikely]]
      detail::waits().wake(helper);
    entry.proceed(added, /*in_group=*/true);
  }

  /// Moves the tasks added since the last call to the front of `untried_`.
  void collect() noexcept {
    if (!newest_.load(std::memory_order_acquire))
      return;
    lock_.lock();
    member *added = newest_.load(std::memory_order_relaxed);
    newest_.store(nullptr, std::memory_order_relaxed);
    lock_.unlock();
    if (untried_) {
      member *oldest = added;
      while (oldest->sibling)
        oldest = oldest->sibling;
      oldest->sibling = untried_;
    }
    untried_ = added;
  }

  /// The newest first: its data is in the cache, and others take the oldest.
  void finish_all(const detail::wait_options &options) {
    detail::scheduler &pool = state_.pool;
    const bool on_worker = pool.on_worker();
    if (!on_worker && !state_.cancelled())
      stand_in();
    for (collect(); untried_ || started_; collect()) {
      if (!untried_) [[unlikely]] {
        await(options);
        continue;
      }
      member &next = *std::exchange(untried_, untried_->sibling);
      const bool wanted = !state_.cancelled();
      if ((on_worker || !wanted) && pool.take(next)) {
        next.execute(wanted);
        reap(next);
      } else if (next.done()) {
        next.prefetch_earlier();
        reap(next);
      } else {
        // From outside, one sleep on the newest mostly does for them all.
        next.sibling = std::exchange(started_, &next);
        if (!on_worker && wanted)
          await(options);
      }
    }
  }

  [[gnu::noinline]] void stand_in() {
    const auto ended = [this] {
      collect();
      reap_ended(untried_);
      return !untried_;
    };
    if (!ended())
      state_.pool.stand_in(state_, ended);
  }

  [[gnu::noinline]] void await(const detail::wait_options &options) {
    try {
      if (state_.pool.on_worker())
        detail::assist(state_.pool, state_, *started_, options, [this] {
          lock_.await_unlocked();
          return newest_ != nullptr;
        });
      else
        started_->wait(options);
    } catch (const starvation_error &) {
      // Or the destructor would wait for them, and starve in the same way.
      collect();
      for (member *list : {untried_, started_})
        for (member *each = list; each; each = each->sibling)
          if (state_.pool.take(*each))
            each->skip();
      throw;
    }
    reap_ended(started_);
  }

  void reap_ended(member *&first) noexcept {
    while (first && first->done()) {
      first->prefetch_earlier();
      reap(*std::exchange(first, first->sibling));
    }
  }

  [[gnu::noinline]] void keep_failure(member &ended) noexcept {
    detail::failure::merge(failed_, std::move(ended.failed));
  }

  void reap(member &ended) noexcept {
    if (ended.failed) [[unlikely]]
      keep_failure(ended);
    delete &ended;
  }

  /// Frees the tasks that have succeeded, so that a long-lived group stays
  /// small. The interval makes the cost constant for each task.
  [[gnu::noinline]] member *prune(member *newest) noexcept {
    std::size_t kept = 0;
    for (member **link = &newest; *link;) {
      (*link)->prefetch_earlier();
      if ((*link)->done() && !(*link)->failed) {
        delete std::exchange(*link, (*link)->sibling);
      } else {
        link = &(*link)->sibling;
        ++kept;
      }
    }
    until_pruning_ = std::max(kept, pruning_interval);
    return newest;
  }

  static constexpr std::size_t pruning_interval = 1024;

  detail::group_state state_;
  const location made_at_;

  detail::spin_lock lock_;
  std::atomic<member *> newest_{nullptr}; ///< Written under the lock.
  std::size_t until_pruning_ = pruning_interval;

  // The waiter's own.
  member *untried_ = nullptr, *started_ = nullptr;
  std::unique_ptr<detail::failure> failed_;
};

} // namespace pooltidy

#endif
