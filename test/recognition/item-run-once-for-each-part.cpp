// One item stays in the queue until each of its parts has been started, so it can take every worker.
// RUN: %check_pooltidy %s
// RUN: %finishes %s
#include "../checks/Inputs/scenarios.h"
#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <vector>

class Batches {
public:
  explicit Batches(int threads) {
    for (int i = 0; i < threads; ++i)
      std::thread([this] { serve(); }).detach();
  }
  void add(int parts, std::function<void()> work) {
    std::lock_guard lock(mutex_);
    batches_.push_back(std::make_shared<Batch>(Batch{std::move(work), parts, 0}));
    changed_.notify_all();
  }

private:
  struct Batch {
    std::function<void()> work;
    int parts, started;
  };
  void serve() {
    for (;;) {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [this] { return !batches_.empty(); });
      std::shared_ptr<Batch> batch = batches_.front();
      if (batch->started++ == batch->parts - 1)
        batches_.pop_front();
      lock.unlock();
      batch->work();
    }
  }
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::shared_ptr<Batch>> batches_;
};

static void partsFillThePool() {
  Batches &pool = *new Batches(2);
  std::atomic<int> left = 2;
  pool.add(2, [&] {
    work();
    std::promise<void> done;
    pool.add(1, [&] { done.set_value(); });
    done.get_future().wait();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [pool-nested-wait]
    --left;
  });
  while (left > 0)
    work();
}

static void partsLeaveAThread() {
  Batches &pool = *new Batches(3);
  std::atomic<int> left = 2;
  pool.add(2, [&] {
    std::promise<void> done;
    pool.add(1, [&] { done.set_value(); });
    done.get_future().wait();
    --left;
  });
  while (left > 0)
    work();
}

int main() {
  HANGS(partsFillThePool);
  FINISHES(partsLeaveAThread);
  return verdict();
}
