// The shapes of work on which the pools are compared.
//
// Each library has a file that adapts it and calls `add_pool`. A shape is run
// on every library that has the calls for it, with the same number of threads.

#ifndef POOLTIDY_TEST_BENCHMARKS_RUNTIME_SHAPES_H
#define POOLTIDY_TEST_BENCHMARKS_RUNTIME_SHAPES_H

#include "timing.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <condition_variable>
#include <future>
#include <mutex>
#include <random>
#include <string>
#include <thread>
#include <vector>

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
auto posts(int threads, int producers, int tasks, auto work,
           std::chrono::microseconds rest = {}) {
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
    time_batches(
        state, tasks,
        [&] {
          batch.reset(tasks);
          std::vector<std::jthread> others;
          for (int i = 1; i < producers; ++i)
            others.emplace_back(produce);
          produce();
          batch.wait();
          return true;
        },
        rest);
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

/// Two pools of one thread post to each other in turn.
template <class Pool> auto ping_pong(int hops) {
  return [=](benchmark::State &state) {
    countdown rally;
    Pool pools[] = {Pool(1), Pool(1)};
    const auto hit = [&](auto &self, int left) -> void {
      if (left == 0)
        return rally.arrive();
      pools[left % 2].post([&self, left] { self(self, left - 1); });
    };
    time_batches(state, hops, [&] {
      rally.reset(1);
      hit(hit, hops);
      rally.wait();
      return true;
    });
  };
}

/// Each task is declared to follow the one before.
template <class Pool> auto chains(int length) {
  return [=](benchmark::State &state) {
    Pool pool(2);
    time_batches(state, length, [&] {
      int count = 0;
      pool.chain(length, [&count] { ++count; });
      return count == length;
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
}

template <class Pool> void add_pool(const std::string &name) {
  const auto nothing = [] {};
  add_run("post", name, posts<Pool>(2, 1, 10'000, nothing));
  add_run("post_16_threads", name, posts<Pool>(16, 1, 10'000, nothing));
  add_run("post_4_producers", name, posts<Pool>(2, 4, 40'000, nothing));
  add_run("post_32_producers", name, posts<Pool>(2, 32, 64'000, nothing));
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
  add_run("round_trip_5us", name, futures<Pool>(1, compute<5>));
  add_run("futures_8_of_10us", name, futures<Pool>(8, compute<10>));
  add_run("ping_pong", name, ping_pong<Pool>(1'000));
  add_run("idle_then_one", name, posts<Pool>(2, 1, 1, nothing, 1ms));
  add_run("idle_then_burst", name, posts<Pool>(2, 1, 200, compute<1>, 1ms));
  if constexpr (requires(Pool pool) { pool.chain(1, nothing); })
    add_run("then_chain", name, chains<Pool>(2'000));
  if constexpr (requires { typename Pool::nesting; })
    add_nesting_shapes<Pool>(name);
  if constexpr (requires { typename Pool::helped_by_main; }) {
    add_shapes_from_main<typename Pool::helped_by_main>(name);
    add_default_groups<Pool>(name);
  }
  if constexpr (requires(Pool pool) { pool.loop(1, [](int) {}); })
    add_loops<Pool>(name);
}

#endif
