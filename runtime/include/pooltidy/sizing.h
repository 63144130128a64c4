// How many threads and connections a pool needs.
//
// Every function is constexpr and throws nothing. It returns std::nullopt when
// an argument is outside its domain or the answer does not fit its type. Times
// may be in any unit, as long as one call uses one unit.
//
//   static_assert(pooltidy::connections_needed(8, 3) == 17);
//   static_assert(pooltidy::threads_for_mixed_work(4, 20, 80) == 20);

#ifndef POOLTIDY_SIZING_H
#define POOLTIDY_SIZING_H

#include <cstdint>
#include <limits>
#include <optional>
#include <span>

namespace pooltidy {

/// A group of threads that take from one pool of connections.
struct demand {
  std::uint64_t threads; ///< Tn: how many can do so at once.
  std::uint64_t held;    ///< Cm: the most that one of them holds.
};

namespace detail {

inline constexpr auto max_count = std::numeric_limits<std::uint64_t>::max();
inline constexpr auto max_real = std::numeric_limits<double>::max();

/// False for infinity and NaN too.
constexpr bool is_positive(double x) noexcept { return x > 0 && x <= max_real; }

// Overflow is ruled out beforehand: it is an error in a constant expression.
constexpr std::optional<double> quotient(double a, double b) noexcept {
  if (b < 1 && a >= max_real * b)
    return std::nullopt;
  return a / b;
}

constexpr std::optional<double> product(double a, std::uint64_t n) noexcept {
  if (a >= max_real / static_cast<double>(n))
    return std::nullopt;
  return a * static_cast<double>(n);
}

} // namespace detail

/// The smallest capacity at which these groups cannot deadlock: the sum of
/// Cm - 1 over all threads, plus one. Every number must be at least 1.
constexpr std::optional<std::uint64_t>
connections_needed(std::span<const demand> groups) noexcept {
  std::uint64_t total = 1;
  for (const auto [threads, held] : groups) {
    if (threads == 0 || held == 0 ||
        held - 1 > (detail::max_count - total) / threads)
      return std::nullopt;
    total += threads * (held - 1);
  }
  return total;
}

/// Tn * (Cm - 1) + 1: when every thread is one short, one is still free.
constexpr std::optional<std::uint64_t>
connections_needed(std::uint64_t threads, std::uint64_t held) noexcept {
  const demand group[] = {{threads, held}};
  return connections_needed(group);
}

/// cores * (1 + wait / compute), for tasks that compute and wait. Only `wait`
/// may be zero.
constexpr std::optional<double> threads_for_mixed_work(std::uint64_t cores,
                                                       double compute,
                                                       double wait) noexcept {
  if (cores == 0 || !detail::is_positive(compute) ||
      !(wait == 0 || detail::is_positive(wait)))
    return std::nullopt;
  const auto ratio = detail::quotient(wait, compute);
  return ratio ? detail::product(1 + *ratio, cores) : std::nullopt;
}

/// cores + 1, for tasks that only compute. The spare covers a page fault.
constexpr std::optional<std::uint64_t>
threads_for_cpu_bound(std::uint64_t cores) noexcept {
  if (cores == 0 || cores == detail::max_count)
    return std::nullopt;
  return cores + 1;
}

/// 2 * cores, a start for tasks that wait and have not been measured.
constexpr std::optional<std::uint64_t>
threads_for_io_bound(std::uint64_t cores) noexcept {
  if (cores == 0 || cores > detail::max_count / 2)
    return std::nullopt;
  return 2 * cores;
}

/// response / bottleneck * parallelism, for tasks that spend `bottleneck` of
/// their `response` time in something that serves `parallelism` at once. The
/// part cannot exceed the whole.
constexpr std::optional<double>
threads_for_bottleneck(double response, double bottleneck,
                       std::uint64_t parallelism) noexcept {
  if (!detail::is_positive(response) || !detail::is_positive(bottleneck) ||
      bottleneck > response || parallelism == 0)
    return std::nullopt;
  const auto ratio = detail::quotient(response, bottleneck);
  return ratio ? detail::product(*ratio, parallelism) : std::nullopt;
}

/// threads / response: tasks finished in each unit of `response`'s time.
constexpr std::optional<double> throughput(double threads,
                                           double response) noexcept {
  if (!detail::is_positive(threads) || !detail::is_positive(response))
    return std::nullopt;
  return detail::quotient(threads, response);
}

/// Rounds an optimum up to a size that a pool can have. Floating-point error
/// does not add a thread: 20.000000000000004 gives 20.
constexpr std::optional<std::uint64_t> whole_threads(double threads) noexcept {
  if (!detail::is_positive(threads) || threads >= 0x1p64)
    return std::nullopt;
  const auto whole = static_cast<std::uint64_t>(threads);
  const double rest = threads - static_cast<double>(whole);
  return rest > threads * 1e-12 ? whole + 1 : whole;
}

} // namespace pooltidy

#endif
