// Taskflow's futures block, and its corun and join help.
// RUN: %check_pooltidy %s -- -I%S/Inputs

#include <atomic>
#include <taskflow/taskflow.hpp>

void asyncWaitsForAsync() {
  tf::Executor pool(2);
  for (int i = 0; i < 2; ++i)
    pool.silent_async("parent", [&] {
      pool.async([] { return 1; }).get();
      // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}'pool{{.*}} [pool-nested-wait]
    });
}

void spareWorker() {
  tf::Executor pool(2);
  pool.silent_async([&] { pool.async([] { return 1; }).get(); });
}

void nodeRunsAGraph() {
  tf::Executor pool(1);
  tf::Taskflow outer, inner;
  inner.emplace([] {});
  outer.emplace([&] {
    pool.run(inner).wait();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}'pool{{.*}} [pool-nested-wait]
  });
  pool.run(outer).wait();
}

void nodeCorunsAGraph() {
  tf::Executor pool(1);
  tf::Taskflow outer, inner;
  inner.emplace([] {});
  outer.emplace([&] { pool.corun(inner); });
  pool.run(outer).wait();
}

void independentNodesFillThePool() {
  tf::Executor pool(2);
  tf::Taskflow graph;
  auto parent = [&] {
    pool.async([] {}).get();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}'pool{{.*}} [pool-nested-wait]
  };
  graph.emplace(parent);
  graph.emplace(parent);
  pool.run(graph).wait();
}

void anEdgeLeavesAWorkerFree() {
  tf::Executor pool(2);
  tf::Taskflow graph;
  auto parent = [&] { pool.async([] {}).get(); };
  tf::Task first = graph.emplace(parent);
  tf::Task second = graph.emplace(parent);
  first.precede(second);
  pool.run(graph).wait();
}

void anEdgeBetweenTasksOfATuple() {
  tf::Executor pool(2);
  tf::Taskflow graph;
  auto parent = [&] { pool.async([] {}).get(); };
  auto [first, second] = graph.emplace(parent, parent);
  second.succeed(first);
  pool.run(graph).wait();
}

void graphsRunInTurn() {
  tf::Executor pool(2);
  tf::Taskflow first, second;
  first.emplace([&] { pool.async([] {}).get(); });
  second.emplace([&] { pool.async([] {}).get(); });
  pool.run(first).wait();
  pool.run(second).wait();
}

void parallelLoop() {
  tf::Executor pool(4);
  tf::Taskflow graph;
  graph.for_each_index(0, 100, 1, [&](int) {
    pool.async([] {}).get();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}'pool{{.*}} [pool-nested-wait]
  });
  pool.run(graph).wait();
}

void subflowJoins() {
  tf::Executor pool(1);
  tf::Taskflow graph;
  graph.emplace([](tf::Subflow &flow) {
    flow.emplace([] {});
    flow.join();
  });
  pool.run(graph).wait();
}

void runtimeFutureBlocks() {
  tf::Executor pool(1);
  tf::Taskflow graph;
  graph.emplace([](tf::Runtime &runtime) {
    runtime.async([] {}).get();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}'pool{{.*}} [pool-nested-wait]
  });
  pool.run(graph).wait();
}

void getAfterCorun() {
  tf::Executor pool(1);
  tf::Taskflow graph;
  graph.emplace([](tf::Runtime &runtime) {
    auto child = runtime.async([] {});
    runtime.corun_all();
    child.get();
  });
  pool.run(graph).wait();
}

void corunUntil() {
  tf::Executor pool(1);
  pool.silent_async([&] {
    std::atomic<bool> done{false};
    pool.silent_async([&] { done = true; });
    pool.corun_until([&] { return done.load(); });
  });
}

void inlineOnAWorker() {
  tf::Executor pool(1);
  auto step = [&] {
    if (pool.this_worker_id() == -1)
      pool.async([] {}).get();
  };
  pool.silent_async(step);
  step();
}

void waitsForEverything() {
  tf::Executor pool(8);
  pool.silent_async([&] {
    pool.wait_for_all();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}'pool{{.*}} [pool-nested-wait]
  });
}
