// Who, besides its own workers, may give a pool work.

#ifndef POOLTIDY_DETAIL_DOOR_H
#define POOLTIDY_DETAIL_DOOR_H

#include <pooltidy/detail/spin.h>

#include <atomic>
#include <cstddef>

namespace pooltidy::detail {

/// It counts the threads that are submitting. A shutdown waits for them, so it
/// misses no accepted task, and the effects of a task cannot lead to the pool
/// being destroyed under the thread that submitted it.
class door {
public:
  bool closed() const noexcept { return circle_.load() != nullptr; }

  /// `visitor` is the door of the calling worker's own pool, or null.
  bool admits(const door *visitor) const noexcept {
    const void *circle = circle_;
    return !circle || (visitor && visitor->member_of_ == circle);
  }

  bool enter(const door *visitor) noexcept {
    if (!admits(visitor))
      return false;
    enter_anyway();
    if (admits(visitor))
      return true;
    leave();
    return false;
  }

  void enter_anyway() noexcept { ++visitors_; }
  void leave() noexcept { visitors_.fetch_sub(1, std::memory_order_release); }

  void join_circle(const void *circle) noexcept { member_of_ = circle; }

  /// Admits only the workers of pools that have joined `circle`.
  void close_to_all_but(const void *circle) noexcept {
    const void *open = nullptr;
    circle_.compare_exchange_strong(open, circle);
  }

  void close() noexcept { circle_ = &visitors_; }

  void await_visitors() const noexcept {
    await_step([this] { return visitors_ == 0; });
  }

private:
  std::atomic<const void *> circle_{nullptr}, member_of_{nullptr};
  alignas(cache_line) std::atomic<std::size_t> visitors_{0};
};

} // namespace pooltidy::detail

#endif
