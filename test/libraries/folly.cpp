// folly's executors, futures, batons and thread-locals.
// RUN: %check_pooltidy %s -- -I%S/Inputs
// Only the command reports the faults that involve a global.
// RUN: %exits 1 %pooltidy check %s -- -std=c++20 -w -I%S/Inputs -DGLOBALS | FileCheck %s --check-prefix=GLOBAL

#include <folly.h>
#include <future>

void record(int);
constexpr auto one = [] { return 1; };

void everyWorkerWaits() {
  folly::CPUThreadPoolExecutor pool(2);
  for (int i = 0; i < 2; ++i)
    pool.add([&] {
      folly::via(&pool, one).get();
      // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}'pool{{.*}} [pool-nested-wait]
    });
}

void theMaximumIsTheSize() {
  folly::CPUThreadPoolExecutor pool(std::pair<size_t, size_t>(2, 1));
  pool.add([&] { folly::via(&pool, one).get(); });
}

void timedWait() {
  folly::CPUThreadPoolExecutor pool(1);
  pool.add([&] { folly::via(&pool, one).get(std::chrono::seconds(1)); });
}

void ioPoolAtAnySize() {
  folly::IOThreadPoolExecutor pool(8);
  pool.add([&] {
    folly::Baton<> done;
    pool.add([&] { done.post(); });
    done.wait();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}'pool{{.*}} [pool-nested-wait]
  });
}

static folly::coro::Task<int> leaf() { co_return 1; }

void blocksOnCoroutine() {
  folly::CPUThreadPoolExecutor pool(1);
  pool.add([&] {
    folly::coro::blockingWait(folly::coro::co_withExecutor(&pool, leaf()));
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}'pool{{.*}} [pool-nested-wait]
  });
}

void blocksOnStartedCoroutine() {
  folly::CPUThreadPoolExecutor pool(1);
  pool.add([&] {
    folly::coro::co_withExecutor(&pool, leaf()).start().get();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}'pool{{.*}} [pool-nested-wait]
  });
}

void runsCoroutineInPlace() {
  folly::CPUThreadPoolExecutor pool(1);
  pool.add([] { folly::coro::blockingWait(leaf()); });
}

static folly::coro::Task<int> parent(folly::Executor *pool) {
  co_return co_await folly::coro::co_withExecutor(pool, leaf());
}

void awaitingFreesTheWorker() {
  folly::CPUThreadPoolExecutor pool(1);
  folly::coro::blockingWait(folly::coro::co_withExecutor(&pool, parent(&pool)));
}

#ifdef GLOBALS
void globalExecutor() {
  for (unsigned i = 0; i < std::thread::hardware_concurrency(); ++i)
    folly::getGlobalCPUExecutor()->add([] {
      auto child = folly::via(folly::getGlobalCPUExecutor(), one);
      std::move(child).get();
      // GLOBAL: :[[@LINE-1]]:{{.*}} warning: {{.*}}'global_cpu_executor{{.*}} [pool-nested-wait]
    });
}
#endif

void serialExecutor() {
  folly::CPUThreadPoolExecutor pool(8);
  auto serial = folly::SerialExecutor::create(&pool);
  serial->add([&] {
    folly::Promise<int> promise;
    auto answer = promise.getSemiFuture();
    serial->add([&] { promise.setValue(1); });
    std::move(answer).get();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}'serial{{.*}} [pool-nested-wait]
  });
}

void executorsThatCannotStarve() {
  folly::ThreadedExecutor threads;
  threads.add([&] { folly::via(&threads, one).get(); });
  folly::CPUThreadPoolExecutor pool(1);
  pool.add([] { folly::via(&folly::InlineExecutor::instance(), one).get(); });
}

void continuationComesBack() {
  folly::CPUThreadPoolExecutor pool(1), other(1);
  pool.add([&] {
    auto chain =
        folly::via(&other, one).via(&pool).thenValue([](int n) { return n; });
    std::move(chain).get();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}'pool{{.*}} [pool-nested-wait]
  });
}

void continuationsHoldNoThread() {
  folly::CPUThreadPoolExecutor pool(1);
  folly::makeFuture(1)
      .via(&pool)
      .thenValue([&](int) { return folly::via(&pool, one); })
      .thenValue([](int n) { return n; })
      .get();
}

void continuationWaits() {
  folly::CPUThreadPoolExecutor pool(1);
  auto chain = folly::via(&pool, one).thenValue([&](int) {
    return folly::via(&pool, one).get();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}'pool{{.*}} [pool-nested-wait]
  });
  std::move(chain).get();
}

void collectsItsChildren() {
  folly::CPUThreadPoolExecutor pool(1);
  pool.add([&] {
    std::vector<folly::Future<int>> children;
    for (int i = 0; i < 4; ++i)
      children.push_back(folly::via(&pool, one));
    folly::collectAll(children).get();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}'pool{{.*}} [pool-nested-wait]
  });
}

void joinsItself() {
  folly::CPUThreadPoolExecutor pool(8);
  pool.add([&] {
    pool.join();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}'pool{{.*}} [pool-nested-wait]
  });
}

static folly::ThreadLocal<int> user;
static folly::ThreadLocal<int, struct Totals> total;

#ifdef GLOBALS
void leavesAValue() {
  folly::CPUThreadPoolExecutor pool(2);
  pool.add([] {
    *user = 7;
    // GLOBAL: :[[@LINE-1]]:{{.*}} warning: {{.*}}'user{{.*}} [pool-thread-local-leak]
  });
  pool.add([] { record(*user); });
}
#endif

void keepsATotalOnPurpose() {
  folly::CPUThreadPoolExecutor pool(2);
  pool.add([] { *total = 7; });
  pool.add([] { record(*total); });
  pool.join();
  for (int each : total.accessAllThreads())
    record(each);
}

void readContext() { record(folly::RequestContext::get()->hasContextData("id")); }

void poolsCarryAndRestoreTheContext() {
  folly::CPUThreadPoolExecutor pool(2);
  folly::RequestContextScopeGuard request;
  pool.add([] { folly::RequestContext::create(); });
  pool.add([] { readContext(); });
}

void otherThreadsDoNot() {
  folly::RequestContextScopeGuard request;
  auto lost = std::async(readContext);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}'RequestContext{{.*}} [pool-thread-local-lost]
  auto carried = std::async([context = folly::RequestContext::saveContext()] {
    folly::RequestContextScopeGuard installed(context);
    readContext();
  });
}
