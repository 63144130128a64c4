// Qt 6: which waits run the awaited task, and pools made from Qt's parts.
// RUN: %check_pooltidy %s -- -fPIC %qt

#include <QFutureSynchronizer>
#include <QFutureWatcher>
#include <QMutex>
#include <QPromise>
#include <QQueue>
#include <QReadWriteLock>
#include <QSemaphore>
#include <QThreadPool>
#include <QThreadStorage>
#include <QWaitCondition>
#include <QtConcurrent/QtConcurrentMap>
#include <QtConcurrent/QtConcurrentRun>
#include <QtConcurrent/qtconcurrenttask.h>

static int answer() { return 42; }

static void waitsSteal() {
  QThreadPool pool;
  pool.setMaxThreadCount(1);
  pool.start([&] {
    QtConcurrent::run(&pool, answer).result();
    QtConcurrent::run(&pool, [](QPromise<int> &out) { out.addResult(1); }).results();
    QtConcurrent::task(answer).onThreadPool(pool).spawn().waitForFinished();
    QFutureWatcher<int> watcher;
    watcher.setFuture(QtConcurrent::run(&pool, answer));
    watcher.waitForFinished();
    QFutureSynchronizer<int> all;
    all.addFuture(QtConcurrent::run(&pool, answer));
  });
}

static void continuationBlocks() {
  QThreadPool pool;
  pool.setMaxThreadCount(1);
  pool.start([&] {
    auto next = QtConcurrent::run(&pool, answer).then([](int n) { return n; });
    next.result();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
}

static void continuationOfFinishedTask() {
  QThreadPool pool;
  pool.setMaxThreadCount(1);
  pool.start([&] {
    QFuture<int> first = QtConcurrent::run(&pool, answer);
    first.waitForFinished();
    first.then([](int n) { return n; }).result();
  });
}

static void whenAllBlocks() {
  QThreadPool pool;
  pool.setMaxThreadCount(1);
  pool.start([&] {
    QList<QFuture<int>> parts;
    for (int i = 0; i < 3; ++i)
      parts.append(QtConcurrent::run(&pool, answer));
    QtFuture::whenAll(parts.begin(), parts.end()).waitForFinished();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
}

static void promiseBlocks() {
  QThreadPool pool;
  pool.setMaxThreadCount(1);
  pool.start([&] {
    QPromise<int> promise;
    promise.start();
    pool.start([&] {
      promise.addResult(1);
      promise.finish();
    });
    promise.future().result();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
}

static void mapBlocks() {
  QThreadPool pool;
  pool.setMaxThreadCount(1);
  pool.start([&] {
    QList<int> values{1, 2, 3};
    QtConcurrent::map(&pool, values, [](int &n) { ++n; }).waitForFinished();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
}

static void blockingMapOnTheGlobalPool() {
  QThreadPool::globalInstance()->setMaxThreadCount(2);
  std::vector<std::vector<int>> rows(8, std::vector<int>(8));
  QtConcurrent::blockingMap(rows, [](std::vector<int> &row) {
    QThread::msleep(50);
    QtConcurrent::blockingMap(row, [](int &n) { ++n; });
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'globalInstance' (2 threads) waits for a task queued on the same pool [pool-nested-wait]
  });
}

static void waitForDoneInside() {
  QThreadPool pool;
  pool.start([&] {
    pool.waitForDone(10);
    pool.waitForDone();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (hardware_concurrency() threads) waits for the whole pool, itself included [pool-nested-wait]
  });
}

struct Child : QRunnable {
  explicit Child(QSemaphore &done) : done(done) {}
  void run() override { done.release(); }
  QSemaphore &done;
};

static void runnableBlocks() {
  QThreadPool pool;
  pool.setMaxThreadCount(0);
  pool.start(QRunnable::create([&] {
    QSemaphore done;
    pool.start(new Child(done));
    done.acquire();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  }));
}

static void releasedThread() {
  QThreadPool pool;
  pool.setMaxThreadCount(1);
  pool.start([&] {
    QSemaphore done;
    pool.start(new Child(done));
    pool.releaseThread();
    done.acquire();
    pool.reserveThread();
  });
}

static void reservedThread() {
  QThreadPool pool;
  pool.setMaxThreadCount(2);
  pool.reserveThread();
  pool.start([&] {
    QSemaphore done;
    pool.start(new Child(done));
    done.acquire();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
}

static void onlyIfAThreadIsFree() {
  QThreadPool pool;
  pool.setMaxThreadCount(1);
  pool.start([&] {
    QSemaphore done;
    if (pool.tryStart([&] { done.release(); }))
      done.acquire();
  });
}

static void inlineOnAWorker() {
  QThreadPool pool;
  pool.setMaxThreadCount(1);
  pool.start([&] {
    QSemaphore done;
    if (pool.contains(QThread::currentThread()))
      done.release();
    else
      pool.start(new Child(done));
    done.acquire();
  });
}

static void earlierTaskRunsFirst() {
  QThreadPool pool;
  pool.setMaxThreadCount(1);
  QSemaphore done;
  pool.start(new Child(done));
  pool.start([&] { done.acquire(); });
  pool.waitForDone();
}

static void priorityOvertakes() {
  QThreadPool pool;
  pool.setMaxThreadCount(1);
  QSemaphore done;
  pool.start([] { QThread::msleep(50); });
  pool.start(new Child(done));
  const auto urgent = [&] {
    done.acquire();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  };
  pool.start(urgent, 1);
  pool.waitForDone();
}

static void semaphoreOfConnections() {
  QSemaphore connections(2);
  QThreadPool pool;
  pool.setMaxThreadCount(2);
  for (int i = 0; i < 8; ++i)
    pool.start([&] {
      connections.acquire();
      QSemaphoreReleaser first(connections);
      QThread::msleep(50);
      connections.acquire();
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'connections' has 2 connections, but 2 threads holding 2 each need 3 [pool-undersized-connections]
      connections.release();
    });
}

static QThreadStorage<QString> user, tenant;
static bool granted;

static void storageLeaks() {
  QThreadPool pool;
  pool.setMaxThreadCount(1);
  pool.start([] {
    user.setLocalData(QStringLiteral("admin"));
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: thread-local 'user' keeps this task's value, and a later task on 'pool' can read it [pool-thread-local-leak]
  });
  pool.start([] { granted = !user.localData().isEmpty(); });
}

static void storageIsCleared() {
  QThreadPool pool;
  pool.setMaxThreadCount(1);
  pool.start([] {
    tenant.setLocalData("acme");
    tenant.localData().clear();
  });
  pool.start([] { granted = !tenant.localData().isEmpty(); });
}

static thread_local int language;

static void waitForDoneEndsTheThreads() {
  QThreadPool pool;
  pool.setMaxThreadCount(1);
  pool.start([] { language = 2; });
  pool.waitForDone();
  pool.start([] { granted = language == 2; });
}

class Jobs {
public:
  void add(std::function<void()> job) {
    QMutexLocker lock(&mutex);
    queue.enqueue(std::move(job));
    added.wakeOne();
  }
  void work() {
    while (!QThread::currentThread()->isInterruptionRequested()) {
      QMutexLocker lock(&mutex);
      while (queue.isEmpty())
        added.wait(&mutex);
      const std::function<void()> job = queue.dequeue();
      lock.unlock();
      job();
    }
  }

private:
  QMutex mutex;
  QWaitCondition added;
  QQueue<std::function<void()>> queue;
};

struct Worker : QThread {
  explicit Worker(Jobs &jobs) : jobs(jobs) {}
  void run() override { jobs.work(); }
  Jobs &jobs;
};

static void poolOfSubclasses() {
  auto *jobs = new Jobs;
  QList<QThread *> workers;
  for (int i = 0; i < 2; ++i) {
    workers << new Worker(*jobs);
    workers.last()->start();
  }
  QSemaphore finished;
  for (int i = 0; i < 2; ++i)
    jobs->add([&] {
      QThread::msleep(50);
      QAtomicInt left = 1;
      jobs->add([&] { left.deref(); });
      while (left.loadAcquire() > 0)
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'jobs' (2 threads) waits for a task queued on the same pool [pool-nested-wait]
        QThread::yieldCurrentThread();
      finished.release();
    });
  finished.acquire(2);
}

static void poolOfCreatedThreads() {
  auto *jobs = new Jobs;
  QThread *worker = QThread::create([jobs] { jobs->work(); });
  worker->start();
  QSemaphore finished;
  jobs->add([&] {
    QSemaphore done;
    jobs->add([&] { done.release(); });
    done.acquire();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'jobs' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
    finished.release();
  });
  finished.acquire();
}

static void continuationStaysOnItsThread() {
  static thread_local int user;
  QThreadPool pool;
  for (int id = 1; id < 5; ++id)
    QtConcurrent::run(&pool, [id] { user = id; }).then([] { return user; });
}

static void blockingCallToOwnLoop() {
  QThread thread;
  QObject worker, front;
  worker.moveToThread(&thread);
  QMetaObject::invokeMethod(&worker, [&] {
    QMetaObject::invokeMethod(&worker, [] {});
    if (QThread::currentThread() != worker.thread())
      QMetaObject::invokeMethod(&worker, [] {}, Qt::BlockingQueuedConnection);
    QMetaObject::invokeMethod(&front, [] {}, Qt::BlockingQueuedConnection);
    QMetaObject::invokeMethod(&worker, [] {}, Qt::BlockingQueuedConnection);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} [pool-nested-wait]
  }, Qt::QueuedConnection);
}

static void writerIsAGate() {
  QSemaphore connections(2);
  QReadWriteLock gate;
  QThreadPool pool;
  pool.setMaxThreadCount(4);
  for (int order = 0; order < 8; ++order)
    pool.start([&] {
      QWriteLocker lock(&gate);
      connections.acquire();
      connections.acquire();
      connections.release(2);
    });
}

int main() {
  waitsSteal();
  continuationBlocks();
  continuationOfFinishedTask();
  whenAllBlocks();
  promiseBlocks();
  mapBlocks();
  blockingMapOnTheGlobalPool();
  waitForDoneInside();
  runnableBlocks();
  releasedThread();
  reservedThread();
  onlyIfAThreadIsFree();
  inlineOnAWorker();
  earlierTaskRunsFirst();
  priorityOvertakes();
  semaphoreOfConnections();
  storageLeaks();
  storageIsCleared();
  waitForDoneEndsTheThreads();
  poolOfSubclasses();
  poolOfCreatedThreads();
  continuationStaysOnItsThread();
  blockingCallToOwnLoop();
  writerIsAGate();
}
