// The shapes of work on which the pools are compared.
//
// Each library has a file that adapts it and calls `add_pool`. A shape is run
// on every library that has the calls for it, with the same number of threads.

#ifndef POOLTIDY_TEST_BENCHMARKS_RUNTIME_SHAPES_H
#define POOLTIDY_TEST_BENCHMARKS_RUNTIME_SHAPES_H

#include "fork_join.h"
#include "timing.h"

#include <array>
#include <atomic>
#include <condition_variable>
#include <coroutine>
#include <future>
#include <mutex>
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

/// Calls `body` on that many threads at once, the caller being one.
void on_threads(int threads, auto body) {
  std::vector<std::jthread> others;
  for (int i = 1; i < threads; ++i)
    others.emplace_back(body);
  body();
}

/// For the libraries whose queue has no limit.
template <class Pool, int Limit> class with_limit {
public:
  explicit with_limit(int threads) : pool_(threads) {}

  void post(auto task) {
    std::unique_lock lock(mutex_);
    left_.wait(lock, [this] { return queued_ < Limit; });
    ++queued_;
    lock.unlock();
    pool_.post([this, task] { leave(), task(); });
  }

private:
  void leave() {
    std::unique_lock lock(mutex_);
    --queued_;
    lock.unlock();
    left_.notify_one();
  }

  std::mutex mutex_;
  std::condition_variable left_;
  int queued_ = 0;
  Pool pool_;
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
          on_threads(producers, produce);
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

/// Each of `clients` threads submits `tasks` and gets them, `rounds` times.
template <class Pool>
auto futures(int threads, int tasks, auto work, int clients = 1,
             int rounds = 1) {
  return [=](benchmark::State &state) {
    Pool pool(threads);
    const auto task = [&work] { return work(), 1; };
    std::atomic<bool> right = true;
    const auto client = [&] {
      thread_local std::vector<decltype(pool.submit(task))> results;
      for (int round = 0; round < rounds; ++round) {
        for (int i = 0; i < tasks; ++i)
          results.push_back(pool.submit(task));
        int sum = 0;
        for (auto &result : results)
          sum += result.get();
        results.clear();
        if (sum != tasks)
          right = false;
      }
    };
    time_batches(state, tasks * clients * rounds,
                 [&] { return on_threads(clients, client), right.load(); });
  };
}

/// One task is declared to follow all the others.
template <class Pool> auto gatherings(int tasks) {
  return [=](benchmark::State &state) {
    Pool pool(2);
    time_batches(state, tasks,
                 [&] { return pool.sum_of(tasks, [] { return 1; }) == tasks; });
  };
}

struct detached {
  struct promise_type {
    detached get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::terminate(); }
  };
};

/// What a coroutine awaits to go on on `pool`.
template <class Pool> decltype(auto) move_to(Pool &pool) {
  struct by_post : std::suspend_always {
    Pool &pool;
    void await_suspend(std::coroutine_handle<> rest) { pool.post(rest); }
  };
  if constexpr (requires { operator co_await(pool); })
    return pool;
  else
    return by_post{{}, pool};
}

/// Each coroutine goes back and forth between two pools of one thread.
template <class Pool> auto hops(int coroutines, int each) {
  return [=](benchmark::State &state) {
    countdown ended;
    Pool pools[] = {Pool(1), Pool(1)};
    const auto travel = [&]() -> detached {
      for (int hop = 0; hop < each; ++hop)
        co_await move_to(pools[hop % 2]);
      ended.arrive();
    };
    time_batches(state, coroutines * each, [&] {
      ended.reset(coroutines);
      for (int i = 0; i < coroutines; ++i)
        travel();
      ended.wait();
      return true;
    });
  };
}

/// Sets timers for up to `longest`, and waits for them or cancels them.
template <class Pool>
auto timers(int count, std::chrono::microseconds longest, bool cancelled) {
  return [=](benchmark::State &state) {
    countdown rung;
    Pool pool(2);
    const auto ring = [&rung] { rung.arrive(); };
    std::vector<decltype(pool.post_after(longest, ring))> set;
    set.reserve(static_cast<std::size_t>(count));
    time_batches(state, count, [&] {
      rung.reset(count);
      for (int i = 0; i < count; ++i)
        set.push_back(pool.post_after(longest / (1 + i % 7), ring));
      if (cancelled)
        for (auto &each : set)
          each.cancel();
      else
        rung.wait();
      set.clear();
      return true;
    });
  };
}

/// A pool is made for one task.
template <class Pool> auto lifetimes(int threads) {
  return [=](benchmark::State &state) {
    time_batches(state, 1, [&] {
      return Pool(threads).submit([] { return true; }).get();
    });
  };
}

template <class Pool> void add_limited(const std::string &name) {
  add_run("limit_64", name, posts<Pool>(2, 1, 10'000, [] {}));
  add_run("limit_64_8_producers", name, posts<Pool>(2, 8, 16'000, [] {}));
  add_run("limit_64_4_producers_5us", name,
          posts<Pool>(2, 4, 2'000, compute<5>));
}

template <class Pool> void add_pool(const std::string &name) {
  const auto nothing = [] {};
  add_run("post", name, posts<Pool>(2, 1, 10'000, nothing));
  const auto query = [] { std::this_thread::sleep_for(100us); };
  add_run("post_1_thread", name, posts<Pool>(1, 1, 10'000, nothing));
  add_run("post_64_threads", name, posts<Pool>(64, 1, 10'000, nothing));
  add_run("post_64_threads_5us", name, posts<Pool>(64, 1, 2'000, compute<5>));
  add_run("post_64_threads_asleep", name, posts<Pool>(64, 1, 1'000, query));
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
  add_run("futures", name, futures<Pool>(2, 10'000, nothing));
  add_run("round_trip", name, futures<Pool>(2, 1, nothing));
  add_run("round_trip_5us", name, futures<Pool>(2, 1, compute<5>));
  add_run("futures_8_of_10us", name, futures<Pool>(2, 8, compute<10>));
  add_run("futures_8_clients", name, futures<Pool>(2, 2'000, nothing, 8));
  add_run("round_trip_1_thread", name, futures<Pool>(1, 1, nothing));
  add_run("round_trip_64_threads", name, futures<Pool>(64, 1, nothing));
  add_run("round_trip_8_clients", name, futures<Pool>(2, 1, nothing, 8, 200));
  add_run("round_trip_8_clients_5us", name,
          futures<Pool>(2, 1, compute<5>, 8, 200));
  add_run("ping_pong", name, ping_pong<Pool>(1'000));
  add_run("coroutine_hops", name, hops<Pool>(1, 1'000));
  add_run("coroutine_hops_100", name, hops<Pool>(100, 100));
  add_run("idle_then_one", name, posts<Pool>(2, 1, 1, nothing, 1ms));
  add_run("idle_then_burst", name, posts<Pool>(2, 1, 200, compute<1>, 1ms));
  if constexpr (requires(Pool pool) { pool.chain(1, nothing); })
    add_run("then_chain", name, chains<Pool>(2'000));
  if constexpr (requires(Pool pool) { pool.sum_of(1, [] { return 1; }); })
    add_run("when_all_1000", name, gatherings<Pool>(1'000));
  if constexpr (requires(Pool pool) { pool.post_after(1us, nothing); }) {
    add_run("timer_1ms", name, timers<Pool>(1, 1ms, false));
    add_run("timers_rung", name, timers<Pool>(10'000, 1ms, false));
    add_run("timers_cancelled", name, timers<Pool>(10'000, 1h, true));
  }
  if constexpr (requires { typename Pool::limited_to_64; })
    add_limited<typename Pool::limited_to_64>(name);
  else
    add_limited<with_limit<Pool, 64>>(name);
  if constexpr (!requires { Pool::shares_threads; }) {
    add_run("start_and_stop", name, lifetimes<Pool>(2));
    add_run("start_and_stop_64", name, lifetimes<Pool>(64));
  }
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
