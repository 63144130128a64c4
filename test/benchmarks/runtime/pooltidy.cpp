// pooltidy's pool.

#include "shapes.h"

#include <pooltidy/runtime.h>

namespace {

struct pool : pooltidy::thread_pool {
  using nesting = pool;
  static constexpr bool works_from_main = true;

  explicit pool(int threads) : thread_pool(threads) {}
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

const int added = (add_pool<pool>("pooltidy"), 0);

} // namespace
