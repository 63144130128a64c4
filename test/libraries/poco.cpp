// POCO: pools that throw instead of queueing, and the parts that can still starve.
// RUN: %check_pooltidy %s

#include <Poco/ActiveDispatcher.h>
#include <Poco/ActiveMethod.h>
#include <Poco/Condition.h>
#include <Poco/Data/SessionPool.h>
#include <Poco/NestedDiagnosticContext.h>
#include <Poco/Net/HTTPRequestHandler.h>
#include <Poco/Net/HTTPServer.h>
#include <Poco/Net/HTTPServerRequest.h>
#include <Poco/NotificationQueue.h>
#include <Poco/ObjectPool.h>
#include <Poco/Semaphore.h>
#include <Poco/Task.h>
#include <Poco/TaskManager.h>
#include <Poco/ThreadLocal.h>
#include <Poco/ThreadPool.h>
#include <functional>

struct Job : Poco::Runnable {
  explicit Job(std::function<void()> work) : work(std::move(work)) {}
  void run() override { work(); }
  std::function<void()> work;
};

static void childIsNeverQueued() {
  Poco::ThreadPool pool("workers", 1, 2);
  Poco::Event childDone, parentDone;
  Job child([&] { childDone.set(); });
  Job parent([&] {
    pool.start(child);
    childDone.wait();
    parentDone.set();
  });
  pool.start(parent);
  parentDone.wait();
  pool.joinAll();
}

static void joinAllInside() {
  Poco::ThreadPool pool;
  Job job([&] {
    pool.joinAll();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (16 threads) waits for the whole pool, itself included [pool-nested-wait]
  });
  pool.startWithPriority(Poco::Thread::PRIO_NORMAL, job);
  pool.joinAll();
}

static void startDuringJoinAll() {
  Poco::ThreadPool pool;
  Job child([] {});
  Job parent([&] {
    Poco::Thread::sleep(50);
    pool.start(child);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (16 threads) waits for the whole pool, itself included [pool-nested-wait]
  });
  pool.start(parent);
  pool.joinAll();
}

struct Closer : Poco::Task {
  explicit Closer(Poco::TaskManager &tasks) : Task("closer"), tasks(tasks) {}
  void runTask() override {
    tasks.joinAll();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (16 threads) waits for the whole pool, itself included [pool-nested-wait]
  }
  Poco::TaskManager &tasks;
};

static void taskManagerForwards() {
  Poco::ThreadPool pool;
  Poco::TaskManager tasks(pool);
  tasks.start(new Closer(tasks));
  tasks.joinAll();
}

struct Pooled {
  Poco::ActiveMethod<int, int, Pooled> outer{this, &Pooled::runOuter}, inner{this, &Pooled::runInner};
  int runOuter(const int &n) {
    Poco::ActiveResult<int> result = inner(n);
    result.wait();
    return result.data();
  }
  int runInner(const int &n) { return n; }
};

static void activeMethodsOnTheDefaultPool() { Pooled().outer(1).wait(); }

struct Dispatched : Poco::ActiveDispatcher {
  using Method = Poco::ActiveMethod<int, int, Dispatched, Poco::ActiveStarter<Poco::ActiveDispatcher>>;
  Method outer{this, &Dispatched::runOuter}, inner{this, &Dispatched::runInner};
  int runOuter(const int &n) {
    inner(n).tryWait(10);
    Poco::ActiveResult<int> result = inner(n);
    result.wait();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
    return result.data();
  }
  int runInner(const int &n) { return n; }
};

static void activeMethodsOnADispatcher() {
  Dispatched object;
  object.outer(1).wait();
}

struct Request : Poco::Notification {
  explicit Request(std::function<void()> work) : work(std::move(work)) {}
  std::function<void()> work;
};

struct Worker : Poco::Runnable {
  void run() override {
    Poco::AutoPtr<Poco::Notification> next(queue.waitDequeueNotification());
    while (next) {
      if (auto request = next.cast<Request>())
        request->work();
      next = queue.waitDequeueNotification();
    }
  }
  Poco::NotificationQueue queue;
};

static void poolOfNotifications() {
  Worker worker;
  Poco::Thread thread;
  thread.start(worker);
  worker.queue.enqueueNotification(new Request([&] {
    Poco::FastMutex mutex;
    Poco::Condition changed;
    bool done = false;
    worker.queue.enqueueNotification(new Request([&] {
      Poco::FastMutex::ScopedLock lock(mutex);
      done = true;
      changed.signal();
    }));
    Poco::FastMutex::ScopedLock lock(mutex);
    while (!done)
      changed.wait(mutex);
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'worker' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  }));
  thread.join();
}

static Poco::ThreadLocal<std::string> user, caller;
static thread_local int account;
static bool granted;

static void poolClearsOnlyItsOwn() {
  Poco::ThreadPool pool(1, 1);
  Job first([] {
    *user = "admin";
    Poco::NDC::current().push("first");
    account = 7;
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: thread-local 'account' keeps this task's value, and a later task on 'pool' can read it [pool-thread-local-leak]
  });
  Job second([] {
    granted = !user->empty();
    granted = Poco::NDC::current().depth() > 0;
    granted = account == 7;
  });
  pool.start(first);
  pool.joinAll();
  pool.start(second);
  pool.joinAll();
}

static void valueStaysWithTheCaller() {
  Poco::ThreadPool pool;
  Job job([] { granted = !caller->empty(); });
  *caller = "admin";
  pool.start(job);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' reads thread-local 'caller', which is set only on the submitting thread [pool-thread-local-lost]
  pool.joinAll();
}

static void semaphoreOfConnections() {
  Poco::ThreadPool pool;
  Poco::Semaphore connections(2);
  Job job([&] {
    connections.wait();
    Poco::Thread::sleep(50);
    connections.wait();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'connections' has 2 connections, but 2 threads holding 2 each need 3 [pool-undersized-connections]
    connections.set();
    connections.set();
  });
  for (int i = 0; i < 2; ++i)
    pool.start(job);
  pool.joinAll();
}

static void exhaustedPoolsDoNotWait() {
  Poco::ThreadPool pool;
  Poco::ObjectPool<int> objects(1, 1);
  Poco::Data::SessionPool sessions("SQLite", ":memory:", 1, 1);
  Job job([&] {
    if (int *first = objects.borrowObject()) {
      if (int *second = objects.borrowObject(10))
        objects.returnObject(second);
      objects.returnObject(first);
    }
    Poco::Data::Session first = sessions.get();
    Poco::Data::Session second = sessions.get();
  });
  for (int i = 0; i < 2; ++i)
    pool.start(job);
  pool.joinAll();
}

static void serverThreadsKeepAValue() {
  using namespace Poco::Net;
  static thread_local std::string user;
  struct Handler : HTTPRequestHandler {
    void handleRequest(HTTPServerRequest &request, HTTPServerResponse &) override {
      if (request.has("User"))
        user = request.get("User");
        // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} [pool-thread-local-leak]
      request.set("Seen", user);
    }
  };
  struct Factory : HTTPRequestHandlerFactory {
    HTTPRequestHandler *createRequestHandler(const HTTPServerRequest &) override { return new Handler; }
  };
  HTTPServer server(new Factory);
  server.start();
}

int main() {
  childIsNeverQueued();
  joinAllInside();
  startDuringJoinAll();
  taskManagerForwards();
  activeMethodsOnTheDefaultPool();
  activeMethodsOnADispatcher();
  poolOfNotifications();
  poolClearsOnlyItsOwn();
  valueStaysWithTheCaller();
  semaphoreOfConnections();
  exhaustedPoolsDoNotWait();
  serverThreadsKeepAValue();
}
