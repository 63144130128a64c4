// Waiting for a few microseconds without sleeping.

#ifndef POOLTIDY_DETAIL_SPIN_H
#define POOLTIDY_DETAIL_SPIN_H

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <thread>

namespace pooltidy::detail {

inline constexpr std::size_t cache_line = 64;

inline void relax_cpu(unsigned times) noexcept {
  while (times-- != 0) {
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    asm volatile("isb");
#endif
  }
}

/// Waits for a step that another thread is a few instructions from taking.
template <class Done> void await_step(Done done) noexcept {
  for (unsigned pauses = 1; !done();) {
    if (pauses <= 64) {
      relax_cpu(pauses);
      pauses *= 2;
    } else {
      std::this_thread::yield(); // That thread has lost its core.
    }
  }
}

/// For short critical sections that never block.
class spin_lock {
public:
  void lock() noexcept {
    while (locked_.exchange(true, std::memory_order_acquire))
      await_step([this] { return !locked_.load(std::memory_order_relaxed); });
  }
  void unlock() noexcept { locked_.store(false, std::memory_order_release); }

private:
  std::atomic<bool> locked_{false};
};

/// Polls for about as long as sleeping and waking would take. Each failure
/// doubles the number of later calls that do not poll at all, so a thread whose
/// waits are long, or which shares a core with its partner, wastes next to
/// nothing.
class adaptive_spin {
public:
  template <class Done> bool until(Done done) {
    if (done())
      return true;
    if (skips_ != 0) {
      --skips_;
      return false;
    }
    const auto end = std::chrono::steady_clock::now() + budget;
    unsigned pauses = 4;
    do {
      relax_cpu(pauses);
      if (done()) {
        penalty_ -= penalty_ != 0;
        return true;
      }
      pauses = std::min(2 * pauses, 32u);
    } while (std::chrono::steady_clock::now() < end);
    skips_ = penalty_;
    penalty_ = std::min(2 * penalty_ + 1, 63u);
    return false;
  }

private:
  static constexpr std::chrono::microseconds budget{20};

  unsigned skips_ = 0;
  unsigned penalty_ = 0;
};

} // namespace pooltidy::detail

#endif
