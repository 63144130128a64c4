// Taskflow 4, whose groups can be made only on a worker.

#include "shapes.h"

#include <taskflow/taskflow.hpp>

#include <taskflow/algorithm/for_each.hpp>

namespace {

struct pool {
  using nesting = pool;

  struct task_group {
    void run(auto task) { tasks.silent_async(std::move(task)); }
    void wait() { tasks.corun(); }

    tf::TaskGroup tasks;
  };

  explicit pool(int threads) : executor(threads) {}
  void post(auto task) { executor.silent_async(std::move(task)); }
  auto submit(auto task) { return executor.async(std::move(task)); }
  bool enter(auto body) { return submit(body).get(); }
  task_group group() { return {executor.task_group()}; }
  void loop(int turns, auto body) {
    tf::Taskflow graph;
    graph.for_each_index(0, turns, 1, body);
    executor.run(graph).wait();
  }
  void chain(int length, auto step) {
    tf::AsyncTask last = executor.silent_dependent_async(step);
    while (--length != 1)
      last = executor.silent_dependent_async(step, last);
    executor.dependent_async(step, last).second.get();
  }

  tf::Executor executor;
};

const int added = (add_pool<pool>("Taskflow"), 0);

} // namespace
