// pooltidy's pool.

#include "shapes.h"

#include <pooltidy/runtime.h>

#include <numeric>

namespace {

struct pool : pooltidy::thread_pool {
  using nesting = pool;
  struct helped_by_main;
  struct limited_to_64;

  explicit pool(int threads, pooltidy::pool_options options = {})
      : thread_pool(threads, std::move(options)) {}
  bool enter(auto body) { return submit(body).get(); }
  pooltidy::task_group group() { return pooltidy::task_group(*this); }
  void loop(int turns, auto body) { parallel_for(*this, 0, turns, body); }
  void chain(int length, auto step) {
    auto last = submit(step);
    while (--length != 0)
      last = last.then(*this, step);
    last.get();
  }
  int sum_of(int count, auto part) {
    std::vector<pooltidy::future<int>> parts;
    for (int i = 0; i < count; ++i)
      parts.push_back(submit(part));
    return when_all(std::move(parts))
        .then(*this,
              [](auto all) { return std::reduce(all.begin(), all.end()); })
        .get();
  }
};

struct pool::helped_by_main : pool {
  using nesting = helped_by_main;

  explicit helped_by_main(int threads)
      : pool(threads, {.run_in_waiter = true}) {}
};

struct pool::limited_to_64 : pool {
  explicit limited_to_64(int threads) : pool(threads, {.max_queued = 64}) {}
};

const int added = (add_pool<pool>("pooltidy"), 0);

} // namespace
