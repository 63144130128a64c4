// Tells whether any thread of the process can still do anything.
//
// A lease on the heap may be returned by any thread, so a wait for it is known
// to be endless only when every thread there is sleeps in the runtime.

#ifndef POOLTIDY_DETAIL_CENSUS_H
#define POOLTIDY_DETAIL_CENSUS_H

#include <pooltidy/detail/os_thread.h>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace pooltidy::detail {

/// Counts the runtime's threads that sleep until they are given work.
class census {
public:
  /// One thread's entry. The mutex under which it is given work guards this, so
  /// it has left the count before its waker can go to sleep.
  class entry {
  public:
    void set_dormant(census &in, bool dormant) noexcept {
      if (std::exchange(dormant_, dormant) != dormant)
        in.state_ += dormant ? one_change + 1 : one_change - 1;
    }

  private:
    bool dormant_ = false;
  };

  /// Whether the process has no threads but the dormant and `others`, which
  /// must stay asleep during the call.
  bool all_dormant_except(std::size_t others) const noexcept {
    const std::uint64_t before = state_;
    return system_thread_count() == before % one_change + others &&
           state_ == before;
  }

private:
  static constexpr std::uint64_t one_change = std::uint64_t{1} << 32;

  /// How often the count has changed, and below that the count.
  std::atomic<std::uint64_t> state_{0};
};

} // namespace pooltidy::detail

#endif
