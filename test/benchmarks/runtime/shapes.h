// The shapes of work on which the pools are compared.
//
// Each library has a file that adapts it and calls `add_pool`. A shape is run
// on every library that has the calls for it, with the same number of threads.

#ifndef POOLTIDY_TEST_BENCHMARKS_RUNTIME_SHAPES_H
#define POOLTIDY_TEST_BENCHMARKS_RUNTIME_SHAPES_H

#include "workload.h"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <condition_variable>
#include <ctime>
#include <future>
#include <mutex>
#include <random>
#include <string>
#include <thread>
#include <vector>

using namespace std::chrono_literals;

/// For the libraries that have no future of their own.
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

/// Repeats `batch`, which returns false for a wrong answer. For each of its
/// `tasks` it reports the wall time, that of the fastest batch, and the
/// processor time of all threads.
void time_batches(benchmark::State &state, double tasks, auto batch) {
  using clock = std::chrono::steady_clock;
  using seconds = std::chrono::duration<double>;
  bool right = batch();
  const std::clock_t processor = std::clock();
  const auto start = clock::now();
  auto last = start;
  seconds fastest = seconds::max();
  for (auto _ : state) {
    right &= batch();
    const auto before = std::exchange(last, clock::now());
    fastest = std::min<seconds>(fastest, last - before);
  }
  if (!right)
    return state.SkipWithError("wrong answer");
  const double all = tasks * static_cast<double>(state.iterations());
  state.counters["wall"] = seconds(last - start).count() / all;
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

class countdown {
public:
  void reset(int count) { left_ = count; }
  void arrive() {
    if (--left_ != 0)
      return;
    const std::lock_guard lock(mutex_);
    finished_ = true;
    changed_.notify_one();
  }
  void wait() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return std::exchange(finished_, false); });
  }

private:
  alignas(64) std::atomic<int> left_;
  std::mutex mutex_;
  std::condition_variable changed_;
  bool finished_ = false;
};

/// Posts `tasks` copies of `work`, shared among `producers`, and waits for
/// them.
template <class Pool>
auto posts(int threads, int producers, int tasks, auto work) {
  return [=](benchmark::State &state) {
    countdown batch;
    Pool pool(threads);
    const auto produce = [&] {
      for (int i = 0; i < tasks / producers; ++i)
        pool.post([&batch, work] {
          work();
          batch.arrive();
        });
    };
    time_batches(state, tasks, [&] {
      batch.reset(tasks);
      std::vector<std::jthread> others;
      for (int i = 1; i < producers; ++i)
        others.emplace_back(produce);
      produce();
      batch.wait();
      return true;
    });
  };
}

/// Each task posts `children` more, down to `depth`.
template <class Pool> auto cascades(int children, int depth) {
  return [=](benchmark::State &state) {
    countdown leaves;
    Pool pool(2);
    const auto visit = [&](auto &self, int left) -> void {
      if (left == 0)
        return leaves.arrive();
      for (int i = 0; i < children; ++i)
        pool.post([&self, left] { self(self, left - 1); });
    };
    int width = 1, tasks = 0;
    for (int level = 0; level < depth; ++level)
      tasks += width *= children;
    time_batches(state, tasks, [&] {
      leaves.reset(width);
      visit(visit, depth);
      leaves.wait();
      return true;
    });
  };
}

template <class Pool> auto futures(int tasks, auto work) {
  return [=](benchmark::State &state) {
    Pool pool(2);
    const auto task = [&work] { return work(), 1; };
    std::vector<decltype(pool.submit(task))> results;
    time_batches(state, tasks, [&] {
      for (int i = 0; i < tasks; ++i)
        results.push_back(pool.submit(task));
      int sum = 0;
      for (auto &result : results)
        sum += result.get();
      results.clear();
      return sum == tasks;
    });
  };
}

/// Repeats `body`, which returns false for a wrong answer. `Pool::enter` runs
/// it in the way that is usual for that library.
template <class Pool> auto nested(int threads, double tasks, auto body) {
  return [=](benchmark::State &state) {
    typename Pool::nesting pool(threads);
    time_batches(state, tasks,
                 [&] { return pool.enter([&] { return body(pool); }); });
  };
}

bool fill_group(auto &pool, int tasks) {
  std::vector<int> results(static_cast<std::size_t>(tasks));
  auto group = pool.group();
  for (int &each : results)
    group.run([&each] { each = 1; });
  group.wait();
  return std::ranges::count(results, 1) == tasks;
}

template <class Pool> auto groups_from_main(int tasks) {
  return [=](benchmark::State &state) {
    typename Pool::nesting pool(2);
    time_batches(state, tasks, [&] { return fill_group(pool, tasks); });
  };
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

template <class Pool> void quicksort(Pool &pool, int *first, int *last) {
  if (last - first < 500)
    return std::sort(first, last);
  const int pivot = first[(last - first) / 2];
  int *equal = std::partition(first, last, [=](int x) { return x < pivot; });
  int *above = std::partition(equal, last, [=](int x) { return x == pivot; });
  auto group = pool.group();
  group.run([&] { quicksort(pool, first, equal); });
  quicksort(pool, above, last);
  group.wait();
}

inline const std::vector<int> &shuffled() {
  static const std::vector<int> numbers = [] {
    std::vector<int> made(200'000);
    std::ranges::generate(made, std::minstd_rand());
    return made;
  }();
  return numbers;
}

/// Splits `nodes` at random among up to four children.
template <class Pool> void uneven_tree(Pool &pool, unsigned seed, int nodes) {
  compute<1>();
  std::minstd_rand random(seed);
  auto group = pool.group();
  for (int left = nodes - 1, child = 0; left > 0; ++child) {
    const int share = child == 3 ? left : 1 + static_cast<int>(random()) % left;
    left -= share;
    group.run([&pool, share, next = static_cast<unsigned>(random() >> 3)] {
      uneven_tree(pool, next, share);
    });
  }
  group.wait();
}

/// A turn counts as a task.
template <class Pool> auto loops(int turns, auto work) {
  return [=](benchmark::State &state) {
    Pool pool(2);
    std::vector<float> values(static_cast<std::size_t>(turns));
    time_batches(state, turns, [&] {
      pool.loop(turns, [&work, data = values.data()](int i) { work(data, i); });
      return values.back() > 0;
    });
  };
}

template <class Pool> void add_nesting_shapes(const std::string &name) {
  add_run("group_in_task", name, nested<Pool>(2, 10'000, [](auto &pool) {
            return fill_group(pool, 10'000);
          }));
  add_run("fibonacci", name, nested<Pool>(2, 121'392, [](auto &pool) {
            return fibonacci(pool, 25, [] {}) == 75'025;
          }));
  add_run("fibonacci_100us", name, nested<Pool>(2, 232, [](auto &pool) {
            return fibonacci(pool, 12, compute<100>) == 144;
          }));
  add_run("quicksort", name, nested<Pool>(2, 200'000, [](auto &pool) {
            std::vector<int> numbers = shuffled();
            quicksort(pool, numbers.data(), numbers.data() + numbers.size());
            return std::ranges::is_sorted(numbers);
          }));
  add_run("uneven_tree_16_threads", name,
          nested<Pool>(16, 20'000, [](auto &pool) {
            return uneven_tree(pool, 1, 20'000), true;
          }));
}

template <class Pool> void add_pool(const std::string &name) {
  const auto nothing = [] {};
  add_run("post", name, posts<Pool>(2, 1, 10'000, nothing));
  add_run("post_16_threads", name, posts<Pool>(16, 1, 10'000, nothing));
  add_run("post_4_producers", name, posts<Pool>(2, 4, 40'000, nothing));
  add_run("post_512_bytes", name,
          posts<Pool>(2, 1, 10'000, [bytes = std::array<char, 512>{}] {
            benchmark::DoNotOptimize(bytes.back() + bytes.front());
          }));
  add_run("post_1us", name, posts<Pool>(2, 1, 5'000, compute<1>));
  add_run("post_5us", name, posts<Pool>(2, 1, 2'000, compute<5>));
  add_run("post_100us", name, posts<Pool>(2, 1, 200, compute<100>));
  add_run("post_chain", name, cascades<Pool>(1, 10'000));
  add_run("post_tree", name, cascades<Pool>(2, 14));
  add_run("futures", name, futures<Pool>(10'000, nothing));
  add_run("round_trip", name, futures<Pool>(1, nothing));
  if constexpr (requires { typename Pool::nesting; })
    add_nesting_shapes<Pool>(name);
  if constexpr (requires { requires Pool::nesting::works_from_main; }) {
    add_run("group_from_main", name, groups_from_main<Pool>(10'000));
    add_run("group_of_one_from_main", name, groups_from_main<Pool>(1));
  }
  if constexpr (requires(Pool pool) { pool.loop(1, [](int) {}); }) {
    const auto scale = [](float *data, int i) { data[i] = data[i] / 2 + 1; };
    add_run("loop_1000000", name, loops<Pool>(1'000'000, scale));
    add_run("loop_1000", name, loops<Pool>(1'000, scale));
    add_run("loop_uneven", name, loops<Pool>(400, [](float *data, int i) {
              data[i] = 1;
              for (; i < 400; i += 10)
                compute<1>();
            }));
  }
}

#endif
