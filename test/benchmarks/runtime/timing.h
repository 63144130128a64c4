// How a shape is timed and registered.

#ifndef POOLTIDY_TEST_BENCHMARKS_RUNTIME_TIMING_H
#define POOLTIDY_TEST_BENCHMARKS_RUNTIME_TIMING_H

#include "workload.h"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <ctime>
#include <string>
#include <thread>
#include <utility>

using namespace std::chrono_literals;

/// Repeats `batch`, which returns false for a wrong answer. For each of its
/// `tasks` it reports the wall time, that of the fastest batch, and the
/// processor time of all threads. The `rest` before each is no part of the
/// first two.
void time_batches(benchmark::State &state, double tasks, auto batch,
                  std::chrono::microseconds rest = {}) {
  using clock = std::chrono::steady_clock;
  using seconds = std::chrono::duration<double>;
  bool right = batch();
  const std::clock_t processor = std::clock();
  auto last = clock::now();
  seconds total{}, fastest = seconds::max();
  for (auto _ : state) {
    if (rest != rest.zero()) {
      std::this_thread::sleep_for(rest);
      last = clock::now();
    }
    right &= batch();
    const auto before = std::exchange(last, clock::now());
    total += last - before;
    fastest = std::min<seconds>(fastest, last - before);
  }
  if (!right)
    return state.SkipWithError("wrong answer");
  const double all = tasks * static_cast<double>(state.iterations());
  state.counters["wall"] = total.count() / all;
  state.counters["fastest"] = fastest.count() / tasks;
  state.counters["processor"] =
      static_cast<double>(std::clock() - processor) / CLOCKS_PER_SEC / all;
}

inline void add_run(const std::string &shape, const std::string &library,
                    auto run) {
  benchmark::RegisterBenchmark((shape + '/' + library).c_str(), run)
      ->UseRealTime();
}

/// Calibrated once, so that every library gets the same work.
template <int Microseconds> void compute() {
  static const computation work{std::chrono::microseconds(Microseconds)};
  work();
}

#endif
