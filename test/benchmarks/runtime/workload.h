// Work for the benchmarks' tasks to do.

#ifndef POOLTIDY_TEST_BENCHMARKS_RUNTIME_WORKLOAD_H
#define POOLTIDY_TEST_BENCHMARKS_RUNTIME_WORKLOAD_H

#include <algorithm>
#include <chrono>
#include <cstdint>

/// A fixed amount of arithmetic. Watching the clock instead would make a task
/// cheaper whenever it lost its core.
class computation {
public:
  /// Calibrated to take `time` on an idle core.
  explicit computation(std::chrono::duration<double> time) {
    using clock = std::chrono::steady_clock;
    auto fastest = clock::duration::max();
    for (int trial = 0; trial < 50; ++trial) {
      const auto start = clock::now();
      (*this)();
      fastest = std::min(fastest, clock::now() - start);
    }
    steps_ = static_cast<long>(static_cast<double>(steps_) * (time / fastest));
  }

  [[gnu::noinline]] void operator()() const {
    std::uint64_t state = 1;
    for (long step = 0; step < steps_; ++step) {
      state = (state ^ (state >> 29)) * 0x9e3779b97f4a7c15;
      asm volatile("" : "+r"(state));
    }
  }

private:
  long steps_ = 200'000;
};

#endif
