// The queues of tasks. They are lists under spin locks, so they need no memory,
// and a waiter can take its own task from the middle.

#ifndef POOLTIDY_DETAIL_TASK_QUEUE_H
#define POOLTIDY_DETAIL_TASK_QUEUE_H

#include <pooltidy/detail/list.h>
#include <pooltidy/detail/spin.h>
#include <pooltidy/detail/task.h>

#include <array>
#include <atomic>
#include <cstddef>
#include <mutex>

namespace pooltidy::detail {

/// A task that leaves it is marked as running on the thread that took it.
class task_queue {
public:
  std::size_t size() const noexcept {
    return size_.load(std::memory_order_relaxed);
  }

  /// Counts the tasks that have come and gone.
  std::uint32_t changes() const noexcept {
    return changes_.load(std::memory_order_relaxed);
  }

  /// Either this sees a push, or the pusher sees what the caller did before.
  bool certainly_empty() const noexcept {
    return size() == 0 && (lock_.await_unlocked(), size() == 0);
  }

  /// Calls `queued` while the task cannot yet leave.
  template <class Queued> void push(task &added, Queued queued) noexcept {
    push(added, *this, queued);
  }

  /// Takes the oldest task.
  task *pop() noexcept {
    if (size() == 0)
      return nullptr;
    const std::lock_guard guard(lock_);
    return tasks_.empty() ? nullptr : remove(tasks_.front());
  }

  /// The same, among those that are wanted and near one of the ends. Unless
  /// `patient`, it gives up if the queue is busy.
  template <class Wanted> task *pop_if(Wanted wanted, bool patient) noexcept {
    if (patient ? certainly_empty() : size() == 0)
      return nullptr;
    if (patient)
      lock_.lock();
    else if (!lock_.try_lock())
      return nullptr;
    const std::lock_guard guard(lock_, std::adopt_lock);
    unsigned left = 16;
    for (task &each : tasks_) {
      if (wanted(each))
        return remove(each);
      if (--left == 0)
        return wanted(tasks_.back()) ? remove(tasks_.back()) : nullptr;
    }
    return nullptr;
  }

  /// Returns false if the task has left.
  bool take(task &wanted) noexcept {
    const std::lock_guard guard(lock_);
    return wanted.queue.load(std::memory_order_relaxed) == this &&
           remove(wanted);
  }

  void take_droppable(list<task> &taken) noexcept {
    const std::lock_guard guard(lock_);
    for (auto it = tasks_.begin(); it != tasks_.end();) {
      task &each = *it;
      ++it;
      if (each.droppable())
        taken.push_back(*remove(each));
    }
  }

private:
  friend class shared_queue;

  template <class Queued>
  void push(task &added, task_queue &known_as, Queued queued) noexcept {
    const std::lock_guard guard(lock_);
    tasks_.push_back(added);
    resize(size() + 1);
    added.queue.store(&known_as, std::memory_order_relaxed);
    queued();
  }

  task *remove(task &leaving) noexcept {
    leaving.unlink();
    resize(size() - 1);
    leaving.runner.store(this_thread().id, std::memory_order_relaxed);
    leaving.queue.store(nullptr, std::memory_order_relaxed);
    return &leaving;
  }

  void resize(std::size_t size) noexcept {
    size_.store(size, std::memory_order_release);
    changes_.store(changes() + 1, std::memory_order_relaxed);
  }

  spin_lock lock_;
  std::atomic<std::uint32_t> changes_{0};
  std::atomic<std::size_t> size_{0};
  list<task> tasks_;
};

/// The queue for tasks from outside a pool. Producers and consumers have a half
/// each, and meet only when the consumers' half has run out.
class shared_queue {
public:
  std::size_t size() const noexcept { return in_.size() + out_.size(); }

  std::uint32_t changes() const noexcept { return out_.changes(); }

  bool certainly_empty() const noexcept {
    return in_.certainly_empty() && out_.certainly_empty();
  }

  template <class Queued> void push(task &added, Queued queued) noexcept {
    in_.push(added, out_, [&] {
      const std::size_t size = in_.size();
      task *&earlier = recent_[size % recent_.size()];
      if (size > recent_.size())
        earlier->later = &added;
      earlier = &added;
      queued();
    });
  }

  [[gnu::always_inline]] task *pop() noexcept {
    return pop_if([](const task &) { return true; });
  }

  /// Takes the oldest task, if that is wanted.
  template <class Wanted>
  [[gnu::always_inline]] task *pop_if(Wanted wanted) noexcept {
    if (out_.size() == 0 && in_.size() == 0)
      return nullptr;
    const std::lock_guard guard(out_.lock_);
    if (out_.size() == 0)
      refill();
    if (out_.size() == 0 || !wanted(out_.tasks_.front()))
      return nullptr;
    task &first = out_.tasks_.front();
    if (first.later)
      prefetch(first.later, sizeof(task));
    return out_.remove(first);
  }

  /// Whether the consumers have caught up with a producer. Looking again at
  /// once would only slow it down, by taking away its cache lines.
  bool is_trickling() const noexcept {
    return out_.size() == 0 && trickling_.load(std::memory_order_relaxed);
  }

  /// What its tasks give as their queue.
  bool is(const task_queue *queue) const noexcept { return queue == &out_; }

  /// A queue that has every task pushed so far.
  task_queue &gathered() noexcept {
    if (!in_.certainly_empty())
      gather();
    return out_;
  }

private:
  [[gnu::noinline]] void gather() noexcept {
    const std::lock_guard guard(out_.lock_);
    refill();
  }

  [[gnu::noinline]] void refill() noexcept {
    if (in_.size() == 0)
      return;
    const std::lock_guard guard(in_.lock_);
    out_.tasks_.splice(in_.tasks_);
    out_.resize(out_.size() + in_.size());
    trickling_.store(in_.size() < 16, std::memory_order_relaxed);
    in_.resize(0);
  }

  alignas(cache_line) task_queue in_;
  std::array<task *, 4> recent_{}; ///< The newest in `in_`, under its lock.
  alignas(cache_line) task_queue out_;
  std::atomic<bool> trickling_{false};
};

} // namespace pooltidy::detail

#endif
