// The queue for tasks that a worker submits to its own pool: a Chase-Lev deque.
//
// Every worker, the owner too, takes the oldest task, so tasks start in order.
// The owner uses the other end only to remove tasks that it has joined, which
// keeps recursion on one core's cache and its memory proportional to its depth.

#ifndef POOLTIDY_DETAIL_WORKER_QUEUE_H
#define POOLTIDY_DETAIL_WORKER_QUEUE_H

#include <pooltidy/detail/spin.h>
#include <pooltidy/detail/task.h>

#include <atomic>
#include <cstdint>
#include <limits>
#include <memory>
#include <vector>

namespace pooltidy::detail {

class worker_queue {
public:
  /// Owner only. `moment` is the shared queue's clock, and `group` is the
  /// address of the task's group, if it has one.
  void push(task_ptr<> &item, const void *group, std::uint64_t moment) {
    const index end = end_.load(std::memory_order_relaxed);
    if (end - begin_.load(std::memory_order_acquire) > owned_->mask)
      grow(end);
    item->position = static_cast<std::uint64_t>(end);
    owned_->at(end).fill(item.release(), group, moment, false);
    end_.store(end + 1);
  }

  /// Takes the oldest task.
  task *pop() noexcept {
    return pop_if([](const void *) { return true; });
  }

  /// Takes the oldest task, if `wanted` accepts its group.
  template <class Wanted> task *pop_if(Wanted wanted) noexcept {
    for (index begin = begin_.load(); begin < end_.load();) {
      const slot &place = shared_.load(std::memory_order_acquire)->at(begin);
      task *first = place.get();
      if (!wanted(place.group.load(std::memory_order_relaxed)))
        break;
      if (begin_.compare_exchange_strong(begin, begin + 1))
        return first;
    }
    return nullptr;
  }

  bool empty() const noexcept { return begin_.load() >= end_.load(); }

  /// Owner only. When the oldest task was pushed, or the end of time.
  std::uint64_t oldest_moment() const noexcept {
    const index begin = begin_.load(std::memory_order_relaxed);
    return begin < end_.load(std::memory_order_relaxed)
               ? owned_->at(begin).moment
               : std::numeric_limits<std::uint64_t>::max();
  }

  /// Owner only. Notes that it has claimed a task, which may or may not be in
  /// this queue, and removes the claimed tasks at both ends.
  void forget(const task &claimed) noexcept {
    slot &place = owned_->at(static_cast<index>(claimed.position));
    if (place.get() != &claimed)
      return;
    place.claimed = true;
    while (task *newest = take_newest_claimed())
      newest->release();
    while (task *oldest = take_oldest_claimed())
      oldest->release();
  }

private:
  using index = std::int64_t;

  struct slot {
    std::atomic<task *> item{nullptr};
    std::atomic<const void *> group{nullptr};
    std::uint64_t moment = 0; ///< Owner only.
    bool claimed = false;     ///< Owner only.

    task *get() const noexcept { return item.load(std::memory_order_relaxed); }
    void fill(task *with, const void *of, std::uint64_t at,
              bool is_claimed) noexcept {
      item.store(with, std::memory_order_relaxed);
      group.store(of, std::memory_order_relaxed);
      moment = at;
      claimed = is_claimed;
    }
  };

  struct ring {
    explicit ring(index size)
        : mask(size - 1), slots(static_cast<std::size_t>(size)) {}
    slot &at(index i) noexcept {
      return slots[static_cast<std::size_t>(i & mask)];
    }

    const index mask;
    std::vector<slot> slots;
    std::unique_ptr<ring> outgrown; ///< Another worker may still be reading it.
  };

  task *take_newest_claimed() noexcept {
    const index last = end_.load(std::memory_order_relaxed) - 1;
    const slot &place = owned_->at(last);
    if (!place.claimed)
      return nullptr;
    end_.store(last);
    index begin = begin_.load();
    if (begin < last)
      return place.get();
    // Other workers compete for the only task.
    const bool won =
        begin == last && begin_.compare_exchange_strong(begin, last + 1);
    end_.store(last + 1);
    return won ? place.get() : nullptr;
  }

  task *take_oldest_claimed() noexcept {
    index begin = begin_.load();
    const slot &place = owned_->at(begin);
    const bool won = begin < end_.load(std::memory_order_relaxed) &&
                     place.claimed &&
                     begin_.compare_exchange_strong(begin, begin + 1);
    return won ? place.get() : nullptr;
  }

  [[gnu::noinline]] void grow(index end) {
    auto larger = std::make_unique<ring>(2 * (owned_->mask + 1));
    for (index i = begin_.load(); i < end; ++i) {
      const slot &from = owned_->at(i);
      larger->at(i).fill(from.get(), from.group, from.moment, from.claimed);
    }
    larger->outgrown = std::move(owned_);
    owned_ = std::move(larger);
    shared_.store(owned_.get(), std::memory_order_release);
  }

  alignas(cache_line) std::atomic<index> begin_{0};
  alignas(cache_line) std::atomic<index> end_{0};
  std::unique_ptr<ring> owned_ = std::make_unique<ring>(64);
  std::atomic<ring *> shared_{owned_.get()};
};

} // namespace pooltidy::detail

#endif
