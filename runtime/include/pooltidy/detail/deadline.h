// Turns the caller's durations into deadlines that cannot overflow.

#ifndef POOLTIDY_DETAIL_DEADLINE_H
#define POOLTIDY_DETAIL_DEADLINE_H

#include <chrono>

namespace pooltidy::detail {

using clock = std::chrono::steady_clock;

/// Rounds up, and clamps to between zero and a century, so that
/// `hours::max()` means a long time and not the past.
template <class Rep, class Period>
clock::duration clamped(std::chrono::duration<Rep, Period> time) {
  constexpr std::chrono::years century{100};
  const std::chrono::duration<double> seconds = time;
  if (!(seconds.count() > 0))
    return clock::duration::zero();
  if (seconds > century)
    return century;
  return std::chrono::ceil<clock::duration>(seconds);
}

template <class Rep, class Period>
clock::time_point deadline_after(std::chrono::duration<Rep, Period> time) {
  return clock::now() + clamped(time);
}

} // namespace pooltidy::detail

#endif
