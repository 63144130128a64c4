// Reads a worker's clocks around each task, for a pool that measures.

#ifndef POOLTIDY_DETAIL_METER_H
#define POOLTIDY_DETAIL_METER_H

#include <pooltidy/detail/condition.h>
#include <pooltidy/detail/deadline.h>
#include <pooltidy/detail/thread_state.h>
#include <pooltidy/measurement.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <mutex>

#include <time.h>

namespace pooltidy::detail {

/// The kernel's accounts of the calling thread.
class thread_clocks {
  using nanoseconds = std::chrono::nanoseconds;

public:
  /// Only the difference between two readings has a meaning.
  struct reading {
    clock::time_point now;
    nanoseconds on_core;
    nanoseconds blocked;
  };

  reading read() noexcept {
    const clock::time_point now = clock::now();
    const nanoseconds computed = on_core();
    const nanoseconds off_core = now.time_since_epoch() - computed;
    // A thread that has kept its core has not waited for one.
    if (off_core - off_core_ > std::chrono::microseconds(5)) {
      off_core_ = off_core;
      read_wait_for_core();
    }
    return {now, computed, off_core - wait_for_core_};
  }

  static nanoseconds on_core() noexcept {
    ::timespec time{};
    ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return std::chrono::seconds(time.tv_sec) + nanoseconds(time.tv_nsec);
  }

  nanoseconds contended{};

private:
  /// The second field of schedstat. Keeping the file open would cost the
  /// program a descriptor for each worker.
  void read_wait_for_core() noexcept {
    const auto text = read_system_file<80>("/proc/thread-self/schedstat");
    if (const char *second = std::strchr(text.data(), ' '))
      wait_for_core_ = nanoseconds(std::strtoll(second, nullptr, 10));
  }

  nanoseconds off_core_{}, wait_for_core_{};
};

/// Counts the part of a wait that more threads would only make longer.
class time_in_line {
public:
  explicit time_in_line(const condition &awaited) noexcept : awaited_(awaited) {
    if (clocks_)
      start_ = clocks_->read();
  }
  time_in_line(const time_in_line &) = delete;
  ~time_in_line() {
    if (clocks_)
      clocks_->contended += std::min<std::chrono::nanoseconds>(
          clocks_->read().blocked - start_.blocked,
          std::max(awaited_.in_line_until(), start_.now) - start_.now);
  }

private:
  const condition &awaited_;
  thread_clocks *const clocks_ = this_thread().clocks;
  thread_clocks::reading start_{};
};

class meter {
public:
  template <class Run>
  void measure(thread_clocks &clocks, clock::time_point queued_at, Run run) {
    clocks.contended = {};
    const auto before = clocks.read();
    run();
    const auto after = clocks.read();
    const auto contended = std::max(clocks.contended, {});

    const std::lock_guard lock(mutex_);
    ++totals_.tasks;
    totals_.compute += after.on_core - before.on_core;
    totals_.blocked += std::max(after.blocked - before.blocked - contended, {});
    totals_.contended += contended;
    // A long backlog of tasks adds up to centuries sooner than one expects.
    totals_.queued += std::min<std::chrono::nanoseconds>(
        before.now - queued_at,
        std::chrono::nanoseconds::max() - totals_.queued);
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
