// The sizing formulas: the worked examples, the domains and overflow.

#include "support.h"

#include <limits>

TEST(Sizing, WorkedExamples) {
  static_assert(connections_needed(3, 4) == 10u);
  static_assert(connections_needed(8, 3) == 17u);
  static_assert(threads_for_mixed_work(4, 15 + 5, 80) == 20.0);
  static_assert(threads_for_cpu_bound(8) == 9u);
  static_assert(threads_for_io_bound(4) == 8u);
  static_assert(threads_for_bottleneck(100, 80, 1) == 1.25);
  static_assert(throughput(20, 0.1) == 200.0);
  const demand mixed[] = {{2, 3}, {5, 1}, {1, 2}};
  EXPECT_EQ(connections_needed(mixed), 6u);
}

TEST(Sizing, RefusesWhatHasNoAnswer) {
  constexpr auto most = std::numeric_limits<std::uint64_t>::max();
  static_assert(!connections_needed(0, 2) && !connections_needed(2, 0));
  static_assert(connections_needed(most - 1, 2) == most);
  static_assert(!connections_needed(most, 2));
  static_assert(!threads_for_cpu_bound(0) && !threads_for_cpu_bound(most));
  static_assert(!threads_for_io_bound(most / 2 + 1));
  static_assert(!threads_for_mixed_work(4, 1e-300, 1e300));
  static_assert(!threads_for_mixed_work(most, 1, 1e300));
  static_assert(!threads_for_bottleneck(80, 100, 1));
  using real = std::numeric_limits<double>;
  for (double bad : {-1.0, real::infinity(), real::quiet_NaN()}) {
    EXPECT_FALSE(threads_for_mixed_work(4, bad, 1));
    EXPECT_FALSE(threads_for_mixed_work(4, 1, bad));
    EXPECT_FALSE(threads_for_bottleneck(bad, 1, 1));
    EXPECT_FALSE(throughput(1, bad));
    EXPECT_FALSE(whole_threads(bad));
  }
}

TEST(Sizing, RoundsUpButNotForFloatingPointError) {
  EXPECT_EQ(whole_threads(1.25), 2u);
  EXPECT_EQ(whole_threads(0.1), 1u);
  EXPECT_EQ(whole_threads(20.000000000000004), 20u);
  EXPECT_EQ(whole_threads(19.999999999999996), 20u);
}
