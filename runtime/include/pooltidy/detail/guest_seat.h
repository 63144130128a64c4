// A worker's place, lent to a thread that waits for a group from outside.
//
// The guest runs its own tasks, which spares it a round trip, and the worker
// stands aside meanwhile, so no more tasks run at once than the pool has
// threads. The worker stays aside for as long as guests keep coming, or each of
// their groups would wake it only to take its place again. It looks up every
// millisecond, in case tasks were left for a guest that has not come.

#ifndef POOLTIDY_DETAIL_GUEST_SEAT_H
#define POOLTIDY_DETAIL_GUEST_SEAT_H

#include <pooltidy/detail/thread_state.h>

#include <atomic>
#include <chrono>
#include <cstdint>

namespace pooltidy::detail {

class guest_seat {
public:
  bool is_open() const noexcept { return host_ != nullptr; }
  bool is_wanted() const noexcept { return !is_open() && state_ == wanted; }
  bool is_vacant() const noexcept { return is_open() && state_ == vacant; }

  /// The place that the caller now has. Without one, it asks for the next time.
  worker *take() noexcept {
    if (change(vacant, taken)) {
      visited_.store(true, std::memory_order_relaxed);
      return host_;
    }
    change(closed, wanted);
    return nullptr;
  }

  void leave() noexcept {
    if (!change(taken, vacant))
      bed_->release();
  }

  /// Sends the worker back to work, unless a guest is in its place.
  void reclaim() noexcept {
    if (change(vacant, changing))
      bed_->release();
  }

  /// Offers the calling worker's place until it is unused or `needed`.
  template <class Needed> void offer(worker &self, Needed needed) noexcept {
    if (!change(wanted, changing))
      return;
    parker bed;
    bed_ = &bed;
    host_ = &self;
    state_ = vacant;
    for (visited_ = true; visited_.exchange(false);)
      if ((is_vacant() && needed()) || bed.wait(clock::now() + patience))
        break;
    // Whoever else has made it `changing`, or finds it so, releases the bed.
    if (state_.exchange(changing) != vacant)
      bed.wait();
    host_ = nullptr;
    state_ = closed;
  }

private:
  enum state : std::uint8_t { closed, wanted, vacant, taken, changing };

  bool change(state from, state to) noexcept {
    return state_ == from && state_.compare_exchange_strong(from, to);
  }

  static constexpr std::chrono::milliseconds patience{1};

  alignas(cache_line) std::atomic<worker *> host_{nullptr};
  parker *bed_ = nullptr;
  alignas(cache_line) std::atomic<state> state_{closed};
  std::atomic<bool> visited_{false};
};

} // namespace pooltidy::detail

#endif
