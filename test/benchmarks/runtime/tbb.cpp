// oneTBB. Its groups and loops are used as people use them: from the main
// thread, which counts as one of the threads and runs tasks while it waits.

#include "shapes.h"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

namespace {

/// Two arenas of one thread must get a worker each.
struct arena {
  arena(int threads, int for_main)
      : limit(tbb::global_control::max_allowed_parallelism,
              std::max(threads, 2) + 1 - for_main),
        slots(threads, for_main) {}

  tbb::global_control limit;
  tbb::task_arena slots;
};

struct pool : arena {
  /// Its workers belong to the process, so an arena starts and stops none.
  static constexpr bool shares_threads = true;
  using helped_by_main = pool;
  struct nesting : arena {
    explicit nesting(int threads) : arena(threads, 1) {}
    bool enter(auto body) { return slots.execute(body); }
    tbb::task_group group() { return {}; }
  };

  explicit pool(int threads) : arena(threads, 0) {}
  void post(auto task) { slots.enqueue(std::move(task)); }
  auto submit(auto task) { return submit_packaged(*this, task); }
  void loop(int turns, auto body) {
    tbb::parallel_for(tbb::blocked_range(0, turns), [&](const auto &part) {
      for (int i = part.begin(), end = part.end(); i < end; ++i)
        body(i);
    });
  }
};

const int added = (add_pool<pool>("oneTBB"), 0);

} // namespace
