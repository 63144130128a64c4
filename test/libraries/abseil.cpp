// Abseil's waits, on its internal pool and on one made from its Mutex.
// RUN: %check_pooltidy %s

#include <absl/functional/any_invocable.h>
#include <absl/synchronization/barrier.h>
#include <absl/synchronization/blocking_counter.h>
#include <absl/synchronization/internal/thread_pool.h>
#include <absl/synchronization/notification.h>

using absl::synchronization_internal::ThreadPool;

static void notification() {
  absl::Notification done;
  ThreadPool pool(1);
  pool.Schedule([&] {
    pool.Schedule([&] { done.Notify(); });
    done.WaitForNotification();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
}

static void timedNotification() {
  absl::Notification done;
  ThreadPool pool(1);
  pool.Schedule([&] {
    pool.Schedule([&] { done.Notify(); });
    done.WaitForNotificationWithTimeout(absl::Milliseconds(10));
  });
}

static void counterNeedsOneThread() {
  ThreadPool pool(1);
  absl::BlockingCounter left(8);
  for (int i = 0; i < 8; ++i)
    pool.Schedule([&] { left.DecrementCount(); });
  left.Wait();
}

static void barrier() {
  absl::Barrier meeting(3);
  ThreadPool pool(2);
  for (int i = 0; i < 3; ++i)
    pool.Schedule([&] {
      meeting.Block();
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 3 tasks must meet here, but 'pool' has 2 threads [pool-barrier-starvation]
    });
}

static void conditionOnAFlag() {
  absl::Mutex mutex;
  bool done = false;
  ThreadPool pool(1);
  pool.Schedule([&] {
    pool.Schedule([&] {
      absl::MutexLock lock(&mutex);
      done = true;
    });
    mutex.LockWhen(absl::Condition(&done));
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
    mutex.Unlock();
  });
}

class Serial {
public:
  ~Serial() { thread.join(); }
  void add(absl::AnyInvocable<void()> job) {
    absl::MutexLock lock(&mutex);
    jobs.push(std::move(job));
  }

private:
  bool hasWork() const { return !jobs.empty(); }
  void work() {
    for (;;) {
      absl::AnyInvocable<void()> job;
      {
        absl::MutexLock lock(&mutex);
        mutex.Await(absl::Condition(this, &Serial::hasWork));
        job = std::move(jobs.front());
        jobs.pop();
      }
      job();
    }
  }
  absl::Mutex mutex;
  std::queue<absl::AnyInvocable<void()>> jobs;
  std::thread thread{&Serial::work, this};
};

static void homeMadePool() {
  Serial serial;
  serial.add([&] {
    absl::BlockingCounter left(1);
    serial.add([&] { left.DecrementCount(); });
    left.Wait();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'serial' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
}

int main() {
  notification();
  timedNotification();
  counterNeedsOneThread();
  barrier();
  conditionOnAFlag();
  homeMadePool();
}
