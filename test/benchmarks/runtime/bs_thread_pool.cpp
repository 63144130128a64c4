// BS::thread_pool 5, which has no wait that a task can nest.

#include "shapes.h"

#include <BS_thread_pool.hpp>

namespace {

struct pool {
  explicit pool(int count) : threads(count) {}
  void post(auto task) { threads.detach_task(std::move(task)); }
  auto submit(auto task) { return threads.submit_task(std::move(task)); }
  void loop(int turns, auto body) {
    threads.submit_loop(0, turns, body).wait();
  }

  BS::light_thread_pool threads;
};

const int added = (add_pool<pool>("BS"), 0);

} // namespace
