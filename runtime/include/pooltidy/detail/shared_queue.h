// The first-in, first-out queue for tasks that come from outside a pool.
//
// It is an intrusive list, so pushing neither allocates nor waits: a producer
// swaps the tail and then fills in the link that it was given. Consumers take
// turns, for a few instructions each.

#ifndef POOLTIDY_DETAIL_SHARED_QUEUE_H
#define POOLTIDY_DETAIL_SHARED_QUEUE_H

#include <pooltidy/detail/spin.h>
#include <pooltidy/detail/task.h>

#include <atomic>
#include <cstdint>
#include <mutex>

namespace pooltidy::detail {

class shared_queue {
public:
  /// Queues the task and calls `announce`, unless the queue is closed. `close`
  /// waits for both, so the task's effects cannot lead to the pool being
  /// destroyed under a producer that is still in here.
  template <class Announce>
  bool push(task_ptr<> &item, Announce announce) noexcept {
    if (closed())
      return false;
    const std::uint64_t ticket = entered_.fetch_add(1);
    const bool accepted = !(ticket & closed_flag);
    if (accepted) {
      task *last = item.release();
      last->position = ticket;
      tail_.exchange(&last->next)->store(last, std::memory_order_release);
      announce();
    }
    left_.fetch_add(1, std::memory_order_release);
    return accepted;
  }

  /// Takes the oldest task, if it was pushed before `now()` was `moment`.
  task *pop(std::uint64_t moment) noexcept {
    if (!head_.load(std::memory_order_relaxed) && empty())
      return nullptr;
    const std::lock_guard guard(consumers_);
    if (!head_.load(std::memory_order_relaxed) && empty())
      return nullptr;
    task *first = follow(head_);
    if (first->position >= moment)
      return nullptr;
    if (!first->next.load(std::memory_order_relaxed)) {
      head_.store(nullptr, std::memory_order_relaxed);
      link *last = &first->next;
      if (tail_.compare_exchange_strong(last, &head_))
        return first;
    }
    head_.store(follow(first->next), std::memory_order_relaxed);
    return first;
  }

  bool empty() const noexcept { return tail_.load() == &head_; }

  /// A logical clock that each push advances.
  std::uint64_t now() const noexcept {
    return entered_.load(std::memory_order_relaxed) & ~closed_flag;
  }

  bool closed() const noexcept { return entered_.load() & closed_flag; }

  /// Refuses later pushes, and waits for those under way.
  void close() noexcept {
    entered_.fetch_or(closed_flag);
    await_step([this] {
      const std::uint64_t left = left_.load();
      return left == now();
    });
  }

private:
  using link = std::atomic<task *>;

  /// Reads a link that a producer has filled in, or is about to.
  static task *follow(const link &from) noexcept {
    task *to = nullptr;
    await_step([&] { return (to = from.load(std::memory_order_acquire)); });
    return to;
  }

  static constexpr std::uint64_t closed_flag = std::uint64_t{1} << 63;

  alignas(cache_line) spin_lock consumers_;
  link head_{nullptr};
  alignas(cache_line) std::atomic<link *> tail_{&head_};
  alignas(cache_line) std::atomic<std::uint64_t> entered_{0};
  std::atomic<std::uint64_t> left_{0};
};

} // namespace pooltidy::detail

#endif
