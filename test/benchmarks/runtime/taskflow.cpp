// Taskflow 4, whose groups can be made only on a worker.

#include "shapes.h"

#include <taskflow/taskflow.hpp>

#include <taskflow/algorithm/for_each.hpp>

#include <numeric>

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
    if (executor.this_worker())
      executor.corun(graph);
    else
      executor.run(graph).wait();
  }
  void chain(int length, auto step) {
    tf::AsyncTask last = executor.silent_dependent_async(step);
    while (--length != 1)
      last = executor.silent_dependent_async(step, last);
    executor.dependent_async(step, last).second.get();
  }
  int sum_of(int count, auto part) {
    std::vector<int> all(static_cast<std::size_t>(count));
    std::vector<tf::AsyncTask> parts;
    for (int &each : all)
      parts.push_back(
          executor.silent_dependent_async([&each, part] { each = part(); }));
    const auto sum = [&] { return std::reduce(all.begin(), all.end()); };
    return executor.dependent_async(sum, parts.begin(), parts.end())
        .second.get();
  }

  tf::Executor executor;
};

const int added = (add_pool<pool>("Taskflow"), 0);

} // namespace
