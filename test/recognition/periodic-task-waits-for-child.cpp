// A task that queues itself again leaves its queue a queue, though the workers
// are tasks of another pool.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "../checks/Inputs/pool.h"
#include "Inputs/signals.h"

struct Task {
  virtual void run() = 0;
};

class Timers {
public:
  void schedule(long due, Task *task) {
    std::lock_guard lock(mutex_);
    tasks_.push_back({due, task});
    added_.notify_one();
  }
  void serve() {
    for (;;) {
      std::unique_lock lock(mutex_);
      added_.wait(lock, [this] { return !tasks_.empty(); });
      Task *task = tasks_.front().second;
      tasks_.erase(tasks_.begin());
      lock.unlock();
      task->run();
    }
  }

private:
  std::mutex mutex_;
  std::condition_variable added_;
  std::vector<std::pair<long, Task *>> tasks_;
};

static Timers timers;

struct Flush : Task {
  void run() override { done.notify(); }
  Notification done;
};

struct Checkpoint : Task {
  void run() override {
    timers.schedule(100, this);
    Flush flush;
    timers.schedule(0, &flush);
    flush.done.await();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [pool-nested-wait]
    first.notify();
  }
  Notification first;
};

int main() {
  Pool threads(1);
  threads.post([] { timers.serve(); });
  Checkpoint checkpoint;
  timers.schedule(0, &checkpoint);
  checkpoint.first.await();
}
