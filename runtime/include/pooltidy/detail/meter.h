// Reads a worker's clocks around each task, for a pool that measures.

#ifndef POOLTIDY_DETAIL_METER_H
#define POOLTIDY_DETAIL_METER_H

#include <pooltidy/detail/deadline.h>
#include <pooltidy/measurement.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <mutex>

#include <fcntl.h>
#include <time.h>
#include <unistd.h>

namespace pooltidy::detail {

/// The kernel's accounts of the thread that made it.
class thread_clocks {
public:
  thread_clocks() = default;
  thread_clocks(const thread_clocks &) = delete;
  thread_clocks &operator=(const thread_clocks &) = delete;
  ~thread_clocks() {
    if (schedstat_ >= 0)
      ::close(schedstat_);
  }

  std::chrono::nanoseconds on_core() const noexcept {
    ::timespec time{};
    ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return std::chrono::seconds(time.tv_sec) +
           std::chrono::nanoseconds(time.tv_nsec);
  }

  /// The second field of schedstat, or zero on a system without it.
  std::chrono::nanoseconds waiting_for_core() const noexcept {
    char text[80] = {};
    if (::pread(schedstat_, text, sizeof text - 1, 0) <= 0)
      return {};
    char *second = nullptr;
    std::strtoll(text, &second, 10);
    return std::chrono::nanoseconds(std::strtoll(second, nullptr, 10));
  }

private:
  const int schedstat_ =
      ::open("/proc/thread-self/schedstat", O_RDONLY | O_CLOEXEC);
};

class meter {
public:
  template <class Run>
  void measure(const thread_clocks &clocks, clock::time_point queued_at,
               Run run) {
    const auto delay_before = clocks.waiting_for_core();
    const auto compute_before = clocks.on_core();
    const auto start = clock::now();
    run();
    const std::chrono::nanoseconds elapsed = clock::now() - start;
    const auto compute = clocks.on_core() - compute_before;
    const auto delay = clocks.waiting_for_core() - delay_before;

    const std::lock_guard lock(mutex_);
    ++totals_.tasks;
    totals_.compute += compute;
    totals_.blocked += std::max(elapsed - compute - delay, {});
    // A long backlog of tasks adds up to centuries sooner than one expects.
    totals_.queued += std::min<std::chrono::nanoseconds>(
        start - queued_at, std::chrono::nanoseconds::max() - totals_.queued);
  }

  measurement totals() const {
    const std::lock_guard lock(mutex_);
    return totals_;
  }

private:
  mutable std::mutex mutex_;
  measurement totals_;
};

} // namespace pooltidy::detail

#endif
