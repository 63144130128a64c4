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
#include <atomic>
#include <concepts>
#include <cstdint>
#include <ranges>
#include <source_location>
#include <type_traits>

namespace pooltidy {
namespace detail {

/// Each worker takes turns from one counter, many at first and then fewer, so
/// uneven turns even out. It calls in the next worker as it starts.
template <class Turns> class shared_loop {
public:
  shared_loop(thread_pool &pool, std::uintmax_t count, Turns &turns,
              std::source_location where)
      : turns_(turns), count_(count),
        workers_(access::scheduler_of(pool).max_threads), where_(where),
        group_(pool, where) {}

  void run() {
    if (!group_.state_.pool.admits_caller())
      group_.state_.pool.refuse();
    work();
    group_.wait(where_);
  }

private:
  void call_worker() {
    if (next_ >= count_ || ++called_ >= workers_)
      return;
    submission entry(group_.state_.pool, if_full::exceed, where_);
    if (entry.accepted())
      group_.run_as(entry, [this] { work(); });
  }

  void work() {
    try {
      bool has_called = false;
      for (std::uintmax_t first = next_; first < count_;) {
        const std::uintmax_t last =
            first + 1 + (count_ - first) / (8 * workers_);
        if (!next_.compare_exchange_weak(first, last))
          continue;
        if (!std::exchange(has_called, true))
          call_worker();
        turns_(first, last);
        first = next_;
      }
    } catch (...) {
      next_ = count_;
      group_.cancel();
      throw;
    }
    group_.cancel(); // Nothing is left for those that have not started.
  }

  Turns &turns_;
  const std::uintmax_t count_;
  const std::size_t workers_;
  const std::source_location where_;
  std::atomic<std::uintmax_t> next_{0};
  std::atomic<std::size_t> called_{0};
  task_group group_;
};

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
  detail::shared_loop(pool, static_cast<std::uintmax_t>(+end) - base, turns,
                      where)
      .run();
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
