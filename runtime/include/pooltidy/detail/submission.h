// The right to give a pool one task. It is obtained before the task is made, so
// that a callable which is refused stays with its owner.

#ifndef POOLTIDY_DETAIL_SUBMISSION_H
#define POOLTIDY_DETAIL_SUBMISSION_H

#include <pooltidy/detail/scheduler.h>

#include <cstdint>
#include <mutex>
#include <source_location>

namespace pooltidy::detail {

enum class if_full : std::uint8_t { as_configured, refuse, exceed };

class submission {
public:
  [[gnu::always_inline]] submission(scheduler &pool, if_full full,
                                    std::source_location where = {})
      : pool_(pool), self_(pool.on_worker() ? this_thread().self : nullptr),
        where_(where) {
    if (!self_ || !pool.limit_.unlimited())
      apply(full);
  }

  /// For work that was accepted earlier.
  explicit submission(scheduler &pool) noexcept
      : pool_(pool), self_(pool.on_worker() ? this_thread().self : nullptr),
        visiting_(!self_) {
    if (visiting_)
      pool.door_.enter_anyway();
    if (!pool.limit_.unlimited())
      pool.limit_.exceed();
  }

  submission(const submission &) = delete;

  [[gnu::always_inline]] ~submission() {
    if (has_place_)
      pool_.limit_.leave();
    if (visiting_)
      pool_.door_.leave();
  }

  bool accepted() const noexcept { return accepted_; }

  /// Throws `shutdown_error` unless it was accepted.
  task_origin origin() const {
    if (!accepted_)
      pool_.refuse();
    return {&pool_, in_caller_ ? this_thread().id : 0, where_};
  }

  /// Queues the task, and must be followed by `proceed`.
  [[gnu::always_inline]] void enqueue(task &added) noexcept {
    has_place_ = false;
    if (!in_caller_)
      pool_.enqueue(added, self_, [] {});
  }

  /// Has a worker, or the caller, run the task.
  [[gnu::always_inline]] void proceed(task &added,
                                      bool in_group = false) noexcept {
    in_caller_ ? run_in_caller(added)
               : pool_.announce_work(in_group && !this_thread().pool);
  }

  [[gnu::always_inline]] void start(task &added) noexcept {
    added.set_aside();
    enqueue(added);
    proceed(added);
  }

  /// Starts a task that someone may be waiting to join.
  void resume(future_task &added) noexcept {
    added.set_aside();
    has_place_ = false;
    const void *key = nullptr;
    pool_.enqueue(added, self_, [&] {
      added.queue = added.queue.load(); // Ordered before the look at `helper`.
      key = added.call_helper();
    });
    pool_.announce_work();
    if (key)
      waits().wake(key);
  }

  /// Makes the pool answer for a task that `deliver` will queue.
  void expect(future_task &added) noexcept {
    ++pool_.expected_count_;
    {
      const std::lock_guard guard(pool_.expected_lock_);
      pool_.expected_.push_back(added);
    }
    if (pool_.crew_.is_awaited())
      added.watch();
  }

  static void deliver(scheduler &pool, future_task &expected) noexcept {
    submission entry(pool);
    {
      const std::lock_guard guard(pool.expected_lock_);
      expected.unlink();
    }
    entry.resume(expected);
    if (--pool.expected_count_ == 0 && !entry.self_)
      pool.crew_.review();
  }

private:
  [[gnu::always_inline]] void apply(if_full full) {
    if (!pool_.limit_.unlimited() && !find_place(full))
      accepted_ = in_caller_;
    else if (!self_)
      accepted_ = visiting_ = pool_.door_.enter(scheduler::callers_door());
  }

  [[gnu::noinline]] bool find_place(if_full full) {
    queue_limit &limit = pool_.limit_;
    if (!self_ && !pool_.door_.admits(scheduler::callers_door()))
      return false;
    if (limit.try_enter())
      return has_place_ = true;
    if (full == if_full::refuse)
      return false;
    if (full == if_full::as_configured) {
      if (pool_.when_full_ == full_queue::run_in_caller) {
        // A task that reposts itself must not overflow the stack.
        in_caller_ = this_thread().runs_in_caller < 16;
        if (in_caller_)
          return false;
      } else if (!has_own_allowance()) {
        limit.enter(where_);
        return has_place_ = true;
      }
    }
    limit.exceed();
    return has_place_ = true;
  }

  /// A task's children do not wait for room behind work from outside, or a busy
  /// producer would stall every worker.
  bool has_own_allowance() const noexcept {
    return self_ && (pool_.lone_ || self_->queue.size() < pool_.limit_.limit());
  }

  [[gnu::noinline]] static void run_in_caller(task &added) noexcept {
    unsigned &depth = this_thread().runs_in_caller;
    const override_with nested(depth, depth + 1);
    added.run();
  }

  scheduler &pool_;
  worker *const self_; ///< The caller, if it is one of the pool's.
  const std::source_location where_{};
  bool accepted_ = true, in_caller_ = false;
  bool has_place_ = false, visiting_ = false;
};

/// Gives the pool the callable that `make` returns. Throws `shutdown_error`.
template <bool Droppable = true, class Make>
void post(submission &entry, Make make) {
  entry.start(
      *new posted_task<decltype(make()), Droppable>(entry.origin(), make));
}

} // namespace pooltidy::detail

#endif
