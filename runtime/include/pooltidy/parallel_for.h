// A loop that shares its turns with a pool.
//
//   pooltidy::parallel_for(pool, 0, rows, [&](int row) { blur(row); });
//   pooltidy::parallel_for(pool, tiles, [](tile &each) { render(each); });
//
// The caller takes turns too, in place of one of the workers, so a loop never
// waits for a free thread and loops nest on a pool of any size. After an
// exception the turns that are not yet handed out never run, and it is
// rethrown.

#ifndef POOLTIDY_PARALLEL_FOR_H
#define POOLTIDY_PARALLEL_FOR_H

#include <pooltidy/task_group.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <concepts>
#include <cstdint>
#include <mutex>
#include <ranges>
#include <source_location>
#include <type_traits>
#include <utility>
#include <vector>

namespace pooltidy {
namespace detail {

/// Each thread starts on a share of its own, which keeps a repeated loop's data
/// in one core's cache, and then takes over half of what another has left. It
/// claims a 64th of a share at a time, so a run of slow turns is divided
/// wherever it lies.
template <class Turns> class shared_loop {
public:
  shared_loop(thread_pool &pool, std::uintmax_t first, std::uintmax_t count,
              Turns &turns, std::source_location where)
      : turns_(turns), pool_(access::scheduler_of(pool)),
        threads_(std::min<std::uintmax_t>(pool_.max_threads, count)),
        stride_(1 + count / threads_ / 64), shares_(threads_), where_(where),
        group_(pool, where) {
    for (std::size_t i = 0; i < threads_; ++i) {
      shares_[i].next = first;
      shares_[i].end = first += count / threads_ + (i < count % threads_);
    }
  }

  void run() {
    work(0);
    group_.wait(where_);
  }

private:
  struct share {
    spin_lock lock;
    std::uintmax_t next, end;
    std::array<char, cache_line> padding;
  };

  void call_in(std::size_t thread) {
    if (thread >= threads_ || group_.state_.cancelled())
      return;
    submission entry(pool_, if_full::exceed, where_);
    if (entry.accepted())
      group_.run_as(entry, [this, thread] { work(thread); });
  }

  void work(std::size_t thread) {
    const override_with within(this_thread().full_loop,
                               threads_ == pool_.max_threads ? &group_.state_
                                                             : nullptr);
    try {
      call_in(2 * thread + 1);
      call_in(2 * thread + 2);
      do
        work_on(shares_[thread]);
      while (!failed_ && take_over(thread));
    } catch (...) {
      failed_ = true;
      group_.cancel();
      throw;
    }
    // The threads that have not started have no turns left.
    group_.cancel();
  }

  void work_on(share &own) {
    for (bool more = true; more && !failed_;) {
      own.lock.lock();
      const std::uintmax_t first = own.next;
      const std::uintmax_t last = own.next +=
          std::min(stride_, own.end - first);
      more = last != own.end;
      own.lock.unlock();
      turns_(first, last);
    }
  }

  /// Refills the thread's share from the end of another's.
  bool take_over(std::size_t thread) noexcept {
    for (std::size_t i = 1; i < threads_; ++i) {
      share &other = shares_[(thread + i) % threads_], &own = shares_[thread];
      std::unique_lock guard(other.lock);
      const std::uintmax_t end = other.end;
      if (other.next == end)
        continue;
      const std::uintmax_t first = other.end =
          other.next + (end - other.next) / 2;
      guard.unlock();
      const std::lock_guard refilling(own.lock);
      own.next = first;
      own.end = end;
      return true;
    }
    return false;
  }

  Turns &turns_;
  scheduler &pool_;
  const std::size_t threads_;
  const std::uintmax_t stride_;
  std::vector<share> shares_;
  const std::source_location where_;
  std::atomic<bool> failed_{false};
  task_group group_;
};

/// While an outer loop has turns for all the pool's threads, an inner one gains
/// nothing by sharing its own. It looks again after each eighth of a share.
template <class Turns>
void run_loop(thread_pool &pool, std::uintmax_t count, Turns &turns,
              std::source_location where) {
  const scheduler &workers = access::scheduler_of(pool);
  if (!workers.admits_caller())
    workers.refuse();
  std::uintmax_t next = 0;
  if (const group_state *outer = this_thread().full_loop;
      outer && &outer->pool == &workers) {
    const std::uintmax_t stride = count / workers.max_threads / 8;
    while (stride != 0 && next != count && !outer->cancelled()) {
      const std::uintmax_t first = next;
      turns(first, next += std::min(stride, count - first));
    }
  }
  if (next != count)
    shared_loop(pool, next, count - next, turns, where).run();
}

} // namespace detail

/// Calls `body(i)` for each `i` from `first` up to, but not including, `last`.
template <std::integral First, std::integral Last,
          std::invocable<std::common_type_t<First, Last>> Body>
void parallel_for(
    thread_pool &pool, First first, Last last, Body &&body,
    std::source_location where = std::source_location::current()) {
  using index = std::common_type_t<First, Last>;
  const auto begin = static_cast<index>(first), end = static_cast<index>(last);
  if (begin >= end)
    return;
  // In unsigned arithmetic, so that the widest ranges do not overflow.
  const auto base = static_cast<std::uintmax_t>(+begin);
  auto turns = [&body, base](std::uintmax_t from, std::uintmax_t to) {
    const auto stop = static_cast<index>(base + to);
    for (auto i = static_cast<index>(base + from); i < stop; ++i)
      (void)std::invoke(body, index{i});
  };
  detail::run_loop(pool, static_cast<std::uintmax_t>(+end) - base, turns,
                   where);
}

/// Calls `body` with each element.
template <std::ranges::random_access_range Range,
          std::invocable<std::ranges::range_reference_t<Range>> Body>
  requires std::ranges::sized_range<Range>
void parallel_for(
    thread_pool &pool, Range &&range, Body &&body,
    std::source_location where = std::source_location::current()) {
  parallel_for(
      pool, 0, std::ranges::distance(range),
      [&body, begin = std::ranges::begin(range)](auto i) {
        (void)std::invoke(body, begin[i]);
      },
      where);
}

} // namespace pooltidy

#endif
