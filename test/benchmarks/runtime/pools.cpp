// pooltidy's thread_pool beside boost::asio::thread_pool and oneTBB.
//
// Each gets the same number of workers, and the submitting thread runs no
// tasks. Results come back through pooltidy::future or, for the pools that have
// no future of their own, through std::packaged_task. The `task` column is the
// wall time for each task; compare it within one run only.

#include "workload.h"

#include <pooltidy/runtime.h>

#include <benchmark/benchmark.h>
#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <atomic>
#include <condition_variable>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

namespace {

using namespace std::chrono_literals;

template <class Pool, class F> auto submit_packaged(Pool &pool, F function) {
  // oneTBB calls its tasks as const.
  struct task {
    mutable std::packaged_task<decltype(function())()> packaged;
    void operator()() const { packaged(); }
  } wrapped{decltype(task::packaged)(std::move(function))};
  auto result = wrapped.packaged.get_future();
  pool.post(std::move(wrapped));
  return result;
}

struct Pooltidy : pooltidy::thread_pool {
  explicit Pooltidy(int threads) : thread_pool(threads) {}
  pooltidy::task_group group() { return pooltidy::task_group(*this); }
};

struct Asio {
  explicit Asio(int threads) : pool(threads) {}
  void post(auto task) { boost::asio::post(pool, std::move(task)); }
  auto submit(auto task) { return submit_packaged(*this, task); }

  boost::asio::thread_pool pool;
};

struct Tbb {
  explicit Tbb(int threads)
      : limit(tbb::global_control::max_allowed_parallelism, threads + 1),
        arena(threads, 0) {}
  void post(auto task) { arena.enqueue(std::move(task)); }
  auto submit(auto task) { return submit_packaged(*this, task); }
  tbb::task_group group() { return {}; }

  tbb::global_control limit;
  tbb::task_arena arena;
};

void report(benchmark::State &state, int tasks) {
  using counter = benchmark::Counter;
  state.counters["task"] =
      counter(tasks, counter::kIsIterationInvariantRate | counter::kInvert);
}

/// Posts `tasks` calls of `work`, shared among `producers`, and waits for them.
template <class Pool>
void post_batches(benchmark::State &state, int producers, int tasks,
                  auto work) {
  struct {
    alignas(64) std::atomic<int> left;
    std::mutex mutex;
    std::condition_variable done;
  } batch;
  bool finished = false;
  Pool pool(static_cast<int>(state.range(0)));
  const auto task = [&] {
    work();
    if (--batch.left == 0) {
      const std::lock_guard lock(batch.mutex);
      finished = true;
      batch.done.notify_one();
    }
  };
  const auto produce = [&] {
    for (int i = 0; i < tasks / producers; ++i)
      pool.post([&task] { task(); });
  };
  for (auto _ : state) {
    batch.left = tasks;
    std::vector<std::jthread> others;
    for (int i = 1; i < producers; ++i)
      others.emplace_back(produce);
    produce();
    std::unique_lock lock(batch.mutex);
    batch.done.wait(lock, [&] { return std::exchange(finished, false); });
  }
  report(state, tasks);
}

template <class Pool> void post(benchmark::State &state) {
  post_batches<Pool>(state, 1, 10'000, [] {});
}

template <class Pool> void four_producers(benchmark::State &state) {
  post_batches<Pool>(state, 4, 40'000, [] {});
}

const computation &hundred_microseconds() {
  static const computation work(100us);
  return work;
}

template <class Pool> void post_100us(benchmark::State &state) {
  post_batches<Pool>(state, 1, 200, hundred_microseconds());
}

template <class Pool>
void future_batches(benchmark::State &state, int tasks, auto work) {
  Pool pool(static_cast<int>(state.range(0)));
  const auto task = [&work] { return work(), 1; };
  std::vector<decltype(pool.submit(task))> results;
  for (auto _ : state) {
    for (int i = 0; i < tasks; ++i)
      results.push_back(pool.submit(task));
    int sum = 0;
    for (auto &result : results)
      sum += result.get();
    if (sum != tasks)
      state.SkipWithError("wrong sum");
    results.clear();
  }
  report(state, tasks);
}

template <class Pool> void futures(benchmark::State &state) {
  future_batches<Pool>(state, 10'000, [] {});
}

template <class Pool> void futures_100us(benchmark::State &state) {
  future_batches<Pool>(state, 200, hundred_microseconds());
}

template <class Pool> void round_trip(benchmark::State &state) {
  future_batches<Pool>(state, 1, [] {});
}

template <class Pool> int fibonacci(Pool &pool, int n, const auto &leaf) {
  if (n < 2)
    return leaf(), n;
  int first = 0;
  auto group = pool.group();
  group.run([&] { first = fibonacci(pool, n - 1, leaf); });
  const int second = fibonacci(pool, n - 2, leaf);
  group.wait();
  return first + second;
}

/// Asio is left out: it has no wait that a task can nest.
template <class Pool>
void fork_joins(benchmark::State &state, int n, int answer, int forks,
                auto leaf) {
  Pool pool(static_cast<int>(state.range(0)));
  for (auto _ : state)
    if (pool.submit([&] { return fibonacci(pool, n, leaf); }).get() != answer)
      state.SkipWithError("wrong answer");
  report(state, forks);
}

template <class Pool> void fork_join(benchmark::State &state) {
  fork_joins<Pool>(state, 25, 75'025, 121'392, [] {});
}

template <class Pool> void fork_join_100us(benchmark::State &state) {
  fork_joins<Pool>(state, 12, 144, 232, hundred_microseconds());
}

void two_workers(benchmark::internal::Benchmark *run) {
  run->ArgName("workers")->Arg(2)->UseRealTime();
}

void two_and_sixteen(benchmark::internal::Benchmark *run) {
  run->Apply(two_workers)->Arg(16);
}

#define NESTING_POOLS(name, sizes)                                             \
  BENCHMARK_TEMPLATE(name, Pooltidy)->Apply(sizes);                            \
  BENCHMARK_TEMPLATE(name, Tbb)->Apply(sizes)
#define ALL_POOLS(name, sizes)                                                 \
  NESTING_POOLS(name, sizes);                                                  \
  BENCHMARK_TEMPLATE(name, Asio)->Apply(sizes)

ALL_POOLS(post, two_and_sixteen);
ALL_POOLS(futures, two_workers);
ALL_POOLS(round_trip, two_workers);
NESTING_POOLS(fork_join, two_workers);
ALL_POOLS(four_producers, two_workers);
ALL_POOLS(post_100us, two_workers);
ALL_POOLS(futures_100us, two_workers);
NESTING_POOLS(fork_join_100us, two_workers);

} // namespace
