// pooltidy's pool.

#include "shapes.h"

#include <pooltidy/runtime.h>

namespace {

struct pool : pooltidy::thread_pool {
  using nesting = pool;
  struct helped_by_main;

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
};

struct pool::helped_by_main : pool {
  using nesting = helped_by_main;

  explicit helped_by_main(int threads)
      : pool(threads, {.run_in_waiter = true}) {}
};

const int added = (add_pool<pool>("pooltidy"), 0);

} // namespace
