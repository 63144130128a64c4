// Leases beside a plain mutex and condition variable, and the cost of a sleep.

#include "timing.h"

#include <pooltidy/runtime.h>

#include <atomic>
#include <barrier>
#include <condition_variable>
#include <mutex>
#include <vector>

namespace {

class plain_pool {
public:
  explicit plain_pool(int capacity) : free_(capacity) {}

  void use(auto work) {
    std::unique_lock lock(mutex_);
    returned_.wait(lock, [this] { return !free_.empty(); });
    const int taken = free_.back();
    free_.pop_back();
    lock.unlock();
    work();
    lock.lock();
    free_.push_back(taken);
    lock.unlock();
    returned_.notify_one();
  }

private:
  std::mutex mutex_;
  std::condition_variable returned_;
  std::vector<int> free_;
};

struct leasing_pool : pooltidy::resource_pool<int> {
  explicit leasing_pool(int capacity)
      : resource_pool(capacity, [] { return 0; }) {}

  void use(auto work) {
    const auto held = acquire();
    work();
  }
};

template <class Pool>
auto leases(int threads, int capacity, int each, auto work) {
  return [=](benchmark::State &state) {
    Pool pool(capacity);
    std::atomic<bool> stop = false;
    std::barrier line(threads + 1);
    std::vector<std::jthread> users;
    for (int i = 0; i < threads; ++i)
      users.emplace_back([&] {
        for (line.arrive_and_wait(); !stop; line.arrive_and_wait()) {
          for (int use = 0; use < each; ++use)
            pool.use(work);
          line.arrive_and_wait();
        }
      });
    time_batches(state, threads * each, [&] {
      line.arrive_and_wait();
      line.arrive_and_wait();
      return true;
    });
    stop = true;
    line.arrive_and_wait();
  };
}

template <class Pool> void add_leases(const std::string &name) {
  const auto query = [] { std::this_thread::sleep_for(100us); };
  add_run("lease_alone", name, leases<Pool>(1, 1, 200'000, [] {}));
  add_run("lease_8_on_2", name, leases<Pool>(8, 2, 50'000, [] {}));
  add_run("lease_8_on_2_1us", name, leases<Pool>(8, 2, 5'000, compute<1>));
  add_run("lease_8_on_2_asleep", name, leases<Pool>(8, 2, 50, query));
  add_run("lease_512_on_32_1us", name, leases<Pool>(512, 32, 200, compute<1>));
  add_run("lease_512_on_32_asleep", name, leases<Pool>(512, 32, 20, query));
}

/// The processor time that a worker spends on a `get()` that has to sleep.
auto gets_beside(std::size_t sleepers) {
  return [=](benchmark::State &state) {
    pooltidy::resource_pool<int> db(1, [] { return 0; });
    pooltidy::thread_pool front(1), back(1), others(sleepers + 1);
    const auto held = db.acquire();
    for (std::size_t i = 0; i < sleepers; ++i)
      others.post([&] { (void)db.acquire(); });
    while (others.activity().blocked < sleepers)
      std::this_thread::sleep_for(1ms);
    const auto spend = [&] {
      const auto before = pooltidy::detail::thread_clocks::on_core();
      for (int i = 0; i < 100; ++i)
        back.submit([] { std::this_thread::sleep_for(100us); }).get();
      return pooltidy::detail::thread_clocks::on_core() - before;
    };
    std::chrono::duration<double> spent{};
    for (auto _ : state)
      spent += front.submit(spend).get();
    for (const char *measure : {"wall", "fastest", "processor"})
      state.counters[measure] = benchmark::Counter(
          spent.count() / 100, benchmark::Counter::kAvgIterations);
  };
}

const int added =
    (add_leases<leasing_pool>("pooltidy"), add_leases<plain_pool>("mutex"),
     add_run("get_beside_1000_sleepers", "pooltidy", gets_beside(1000)),
     add_run("get_beside_1000_sleepers", "alone", gets_beside(0)), 0);

} // namespace
