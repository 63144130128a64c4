// Waiting for a few microseconds without sleeping.

#ifndef POOLTIDY_DETAIL_SPIN_H
#define POOLTIDY_DETAIL_SPIN_H

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <thread>

namespace pooltidy::detail {

inline constexpr std::size_t cache_line = 64;

/// Starts to bring an object, or the start of a large one, here for writing.
[[gnu::always_inline]] inline void prefetch(const void *object,
                                            std::size_t size) noexcept {
  const auto first = reinterpret_cast<std::uintptr_t>(object);
  const std::size_t reach = std::min<std::size_t>(size, 1024) + cache_line - 16;
  for (std::size_t offset = 0; offset < reach; offset += cache_line) {
#ifdef __x86_64__
    // Compilers leave this instruction out unless they are told of the model.
    asm("prefetchw {(%0)|[%0]}" : : "r"(first + offset));
#else
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    __builtin_prefetch(reinterpret_cast<const void *>(first + offset), 1);
#endif
  }
}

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
  for (unsigned tries = 0; !done(); ++tries) {
    if (tries < 5)
      relax_cpu(4u << tries);
    else if (tries < 20)
      std::this_thread::yield(); // That thread has lost its core.
    else                         // Perhaps to this one, of higher priority.
      std::this_thread::sleep_for(std::chrono::microseconds(50));
  }
}

/// For short critical sections that never block.
class spin_lock {
public:
  void lock() noexcept {
    if (locked_.exchange(true)) [[unlikely]]
      contend();
  }
  bool try_lock() noexcept {
    return !locked_.load(std::memory_order_relaxed) && !locked_.exchange(true);
  }
  void unlock() noexcept { locked_.store(false, std::memory_order_release); }

  /// Orders the caller against every holder, as locking and unlocking would.
  void await_unlocked() const noexcept {
    if (locked_.load()) [[unlikely]]
      await_holder();
  }

private:
  [[gnu::noinline]] void await_holder() const noexcept {
    await_step([this] { return !locked_.load(); });
  }

  [[gnu::noinline]] void contend() noexcept {
    await_step([this] { return try_lock(); });
  }

  std::atomic<bool> locked_{false};
};

/// Polls for about as long as sleeping and waking would take. Each failure
/// doubles the number of later calls that do not poll at all, so a thread whose
/// waits are long, or which shares a core with its partner, wastes next to
/// nothing.
class adaptive_spin {
public:
  /// It gives up early if the cores are `crowded`.
  template <class Done, class Crowded> bool until(Done done, Crowded crowded) {
    if (done())
      return true;
    if (skips_ != 0) {
      --skips_;
      return false;
    }
    const auto start = std::chrono::steady_clock::now();
    std::chrono::nanoseconds spent{};
    unsigned pauses = 4;
    do {
      relax_cpu(pauses);
      if (done()) {
        penalty_ -= penalty_ != 0;
        return true;
      }
      pauses = std::min(2 * pauses, 32u);
      spent = std::chrono::steady_clock::now() - start;
    } while (spent < budget / 16 || (spent < budget && !crowded()));
    skips_ = penalty_;
    penalty_ = std::min(2 * penalty_ + 1, 63u);
    return false;
  }

private:
  static constexpr std::chrono::nanoseconds budget{20'000};

  unsigned skips_ = 0;
  unsigned penalty_ = 0;
};

} // namespace pooltidy::detail

#endif
