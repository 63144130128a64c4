// Where a pool's tasks spend their time, and the size that follows from it.

#ifndef POOLTIDY_MEASUREMENT_H
#define POOLTIDY_MEASUREMENT_H

#include <pooltidy/sizing.h>

#include <chrono>
#include <cmath>
#include <cstdint>
#include <optional>
#include <thread>

namespace pooltidy {

/// Totals over the tasks that have ended. A task run inside `join()` or
/// `task_group::wait()` counts as part of the task that ran it.
struct measurement {
  std::uint64_t tasks = 0;
  /// On a core.
  std::chrono::nanoseconds compute{};
  /// Waiting for I/O, a lock, a timer or another task. On Linux this leaves out
  /// waiting for a core, which more threads would only make worse.
  std::chrono::nanoseconds blocked{};
  /// From submission to start.
  std::chrono::nanoseconds queued{};

  /// cores * (1 + blocked / compute), plus a margin; nothing until a task has
  /// run. The formula fills the cores only on average. The number of blocked
  /// threads varies by about its square root, so that many are added.
  [[nodiscard]] std::optional<std::uint64_t> recommended_threads(
      std::uint64_t cores = std::thread::hardware_concurrency()) const {
    const auto optimum =
        threads_for_mixed_work(cores, static_cast<double>(compute.count()),
                               static_cast<double>(blocked.count()));
    if (!optimum)
      return std::nullopt;
    return whole_threads(*optimum +
                         std::sqrt(*optimum - static_cast<double>(cores)));
  }
};

} // namespace pooltidy

#endif
