// The shapes that divide work and wait for the parts: groups and loops.

#ifndef POOLTIDY_TEST_BENCHMARKS_RUNTIME_FORK_JOIN_H
#define POOLTIDY_TEST_BENCHMARKS_RUNTIME_FORK_JOIN_H

#include "timing.h"

#include <algorithm>
#include <random>
#include <string>
#include <vector>

/// Repeats `body`, which returns false for a wrong answer. `Pool::enter` runs
/// it in the way that is usual for that library.
template <class Pool> auto nested(int threads, double tasks, auto body) {
  return [=](benchmark::State &state) {
    typename Pool::nesting pool(threads);
    time_batches(state, tasks,
                 [&] { return pool.enter([&] { return body(pool); }); });
  };
}

bool fill_group(auto &pool, int tasks, auto work) {
  std::vector<int> results(static_cast<std::size_t>(tasks));
  auto group = pool.group();
  for (int &each : results)
    group.run([&each, work] { work(), each = 1; });
  group.wait();
  return std::ranges::count(results, 1) == tasks;
}

/// As `nested`, but `body` is called on the main thread.
template <class Pool> auto from_main(double tasks, auto body) {
  return [=](benchmark::State &state) {
    typename Pool::nesting pool(2);
    time_batches(state, tasks, [&] { return body(pool); });
  };
}

template <class Pool> auto groups_from_main(int tasks, auto work) {
  return from_main<Pool>(
      tasks, [=](auto &pool) { return fill_group(pool, tasks, work); });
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
template <class Pool>
auto loops(int turns, auto work, std::chrono::microseconds rest = {}) {
  return [=](benchmark::State &state) {
    Pool pool(2);
    std::vector<float> values(static_cast<std::size_t>(turns));
    time_batches(
        state, turns,
        [&] {
          pool.loop(turns,
                    [&work, data = values.data()](int i) { work(data, i); });
          return values.back() > 0;
        },
        rest);
  };
}

/// A loop over rows, each of which is a loop too.
template <class Pool> auto nested_loops(int rows, int columns, auto work) {
  return [=](benchmark::State &state) {
    Pool pool(2);
    std::vector<float> values(static_cast<std::size_t>(rows * columns));
    time_batches(state, rows * columns, [&] {
      pool.loop(rows, [&](int row) {
        pool.loop(columns, [&work, data = &values[row * columns]](int i) {
          work(data, i);
        });
      });
      return values.back() > 0;
    });
  };
}

template <class Pool> void add_nesting_shapes(const std::string &name) {
  add_run("group_in_task", name, nested<Pool>(2, 10'000, [](auto &pool) {
            return fill_group(pool, 10'000, [] {});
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

/// These need a pool whose waiting main thread runs tasks.
template <class Pool> void add_shapes_from_main(const std::string &name) {
  add_run("main_group_1", name, groups_from_main<Pool>(1, [] {}));
  add_run("main_group_8", name, groups_from_main<Pool>(8, [] {}));
  add_run("main_group_8_of_10us", name, groups_from_main<Pool>(8, compute<10>));
  add_run("main_group_10000", name, groups_from_main<Pool>(10'000, [] {}));
  add_run("main_fibonacci", name, from_main<Pool>(10'945, [](auto &pool) {
            return fibonacci(pool, 20, [] {}) == 6'765;
          }));
}

/// Some of the same, on a pool with its default options.
template <class Pool> void add_default_groups(const std::string &name) {
  add_run("default_group_1", name, groups_from_main<Pool>(1, [] {}));
  add_run("default_group_8_of_10us", name,
          groups_from_main<Pool>(8, compute<10>));
  add_run("default_group_10000", name, groups_from_main<Pool>(10'000, [] {}));
}

template <class Pool> void add_loops(const std::string &name) {
  const auto scale = [](float *data, int i) { data[i] = data[i] / 2 + 1; };
  const auto slow = [](float *data, int i) { compute<1>(), data[i] = 1; };
  add_run("loop_16", name, loops<Pool>(16, scale));
  add_run("loop_1000", name, loops<Pool>(1'000, scale));
  add_run("loop_1000000", name, loops<Pool>(1'000'000, scale));
  add_run("loop_64_of_1us", name, loops<Pool>(64, slow));
  add_run("idle_then_loop", name, loops<Pool>(200, slow, 1ms));
  add_run("loop_uneven", name, loops<Pool>(400, [](float *data, int i) {
            data[i] = 1;
            for (; i < 400; i += 10)
              compute<1>();
          }));
  const auto heavy_from = [](int first) {
    return loops<Pool>(400, [first](float *data, int i) {
      data[i] = 1;
      if (first <= i && i < first + 20)
        compute<100>();
    });
  };
  add_run("loop_heavy_start", name, heavy_from(0));
  add_run("loop_heavy_inside", name, heavy_from(270));
  if constexpr (requires { typename Pool::nesting; }) {
    add_run("loop_nested", name, nested_loops<Pool>(100, 1'000, scale));
    add_run("loop_nested_1us", name, nested_loops<Pool>(16, 16, slow));
  }
}

#endif
