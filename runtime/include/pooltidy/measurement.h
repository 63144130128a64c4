// Where a pool's tasks spend their time, and the size that follows from it.

#ifndef POOLTIDY_MEASUREMENT_H
#define POOLTIDY_MEASUREMENT_H

#include <pooltidy/sizing.h>

#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <thread>

namespace pooltidy {

/// What a pool is doing, give or take the tasks that are changing state.
struct pool_activity {
  std::size_t queued = 0;  ///< Tasks that wait for a thread.
  std::size_t running = 0; ///< Workers in a task, and not blocked.
  std::size_t blocked = 0; ///< Workers asleep in one of the runtime's waits.
};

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
  /// In line for a lease, for room in a queue, or for a queued task to start.
  /// More threads would only lengthen the line, so this is not in `blocked`.
  std::chrono::nanoseconds contended{};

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
