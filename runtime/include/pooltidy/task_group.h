// Tasks that are waited for together, and that never outlive their group.
//
//   pooltidy::task_group group(pool);
//   for (auto &tile : tiles)
//     group.run([&tile] { render(tile); });
//   group.wait();
//
// Any thread may call `run`, the group's own tasks too; one thread at a time
// may wait. The pool must outlive the group.

#ifndef POOLTIDY_TASK_GROUP_H
#define POOLTIDY_TASK_GROUP_H

#include <pooltidy/thread_pool.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>
#include <mutex>
#include <source_location>
#include <utility>

namespace pooltidy {

class task_group {
  using location = std::source_location;

public:
  explicit task_group(thread_pool &pool,
                      location where = location::current()) noexcept
      : pool_(pool), made_at_(where) {}

  task_group(const task_group &) = delete;
  task_group &operator=(const task_group &) = delete;

  /// Waits as `wait()` does, but drops the tasks' exceptions.
  ~task_group() { finish_all({.where = made_at_, .in_destructor = true}); }

  /// Submits a task to the pool, as a member of the group.
  template <detail::task_function F>
  void run(F &&function, location where = location::current()) {
    member *added =
        pool_.push_awaited<void>(std::forward<F>(function), where, this)
            .release();
    const std::lock_guard guard(lock_);
    added->sibling = newest_.load(std::memory_order_relaxed);
    newest_.store(--until_pruning_ == 0 ? prune(added) : added,
                  std::memory_order_release);
  }

  /// Waits for every task, then throws the exception of one that failed, if
  /// any. A worker of the pool runs the group's tasks that have not started,
  /// and those of groups local to them, and no others. If the wait itself
  /// throws `starvation_error`, the tasks that have not started never will.
  void wait(location where = location::current()) {
    finish_all({.where = where});
    if (error_)
      std::rethrow_exception(std::exchange(error_, nullptr));
  }

private:
  using member = detail::awaited_task;

  /// Moves the tasks added since the last call to the front of the waiter's
  /// list, and returns whether there were any.
  bool collect() noexcept {
    if (!newest_.load(std::memory_order_acquire))
      return false;
    member *added = nullptr;
    {
      const std::lock_guard guard(lock_);
      added = newest_.load(std::memory_order_relaxed);
      newest_.store(nullptr, std::memory_order_relaxed);
    }
    if (!added)
      return false;
    if (collected_) {
      member *oldest = added;
      while (oldest->sibling)
        oldest = oldest->sibling;
      oldest->sibling = collected_;
    }
    collected_ = added;
    return true;
  }

  void finish_all(const detail::wait_options &options) {
    for (;;) {
      const member *const seen = collected_;
      if (collect()) {
        if (pool_.scheduler_.on_worker())
          for (member *each = collected_; each != seen; each = each->sibling)
            pool_.scheduler_.run_here(*each);
      } else if (collected_) {
        // The newest: the rest have then mostly ended, so one sleep does.
        await(*collected_, options);
      } else {
        return;
      }
      while (collected_ && collected_->done()) {
        if (collected_->error)
          error_ = std::exchange(collected_->error, nullptr);
        std::exchange(collected_, collected_->sibling)->release();
      }
    }
  }

  void await(member &awaited, const detail::wait_options &options) {
    if (pool_.scheduler_.on_worker())
      pool_.scheduler_.assist(awaited);
    try {
      awaited.wait(options);
    } catch (const starvation_error &) {
      // Or the destructor would wait for them, and starve in the same way.
      collect();
      for (member *each = collected_; each; each = each->sibling)
        pool_.scheduler_.discard(*each);
      throw;
    }
  }

  /// Frees the tasks that have succeeded, so that a long-lived group stays
  /// small. The interval makes the cost constant for each task.
  member *prune(member *newest) noexcept {
    std::size_t kept = 0;
    for (member **link = &newest; *link;) {
      if ((*link)->done() && !(*link)->error) {
        std::exchange(*link, (*link)->sibling)->release();
      } else {
        link = &(*link)->sibling;
        ++kept;
      }
    }
    until_pruning_ = std::max(kept, pruning_interval);
    return newest;
  }

  static constexpr std::size_t pruning_interval = 1024;

  thread_pool &pool_;
  const location made_at_;

  detail::spin_lock lock_;
  std::atomic<member *> newest_{nullptr}; ///< Written under the lock.
  std::size_t until_pruning_ = pruning_interval;

  // The waiter's own.
  member *collected_ = nullptr;
  std::exception_ptr error_;
};

} // namespace pooltidy

#endif
