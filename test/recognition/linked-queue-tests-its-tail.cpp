// Only a submit that finds the list empty sets its head, but all are queued.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

struct Job {
  virtual void run() = 0;
  Job *next = nullptr;
};

class Pool {
public:
  explicit Pool(int threads) {
    for (int i = 0; i < threads; ++i)
      workers_.emplace_back([this] { for (;;) take()->run(); });
  }
  void schedule(Job *job) {
    std::lock_guard lock(mutex_);
    if (tail_)
      tail_->next = job;
    else
      head_ = job;
    tail_ = job;
    added_.notify_one();
  }

private:
  Job *take() {
    std::unique_lock lock(mutex_);
    added_.wait(lock, [this] { return head_; });
    Job *job = head_;
    if (!(head_ = job->next))
      tail_ = nullptr;
    return job;
  }

  std::mutex mutex_;
  std::condition_variable added_;
  Job *head_ = nullptr, *tail_ = nullptr;
  std::vector<std::jthread> workers_;
};

static Pool pool(2);

struct Sync : Job {
  std::atomic<bool> done{false};
  void run() override { done = true; }
};

struct Compaction : Job {
  void run() override {
    Sync sync;
    pool.schedule(&sync);
    while (!sync.done) std::this_thread::yield();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (2 threads) waits for a task queued on the same pool [pool-nested-wait]
  }
};

int main() {
  for (int level = 0; level < 6; ++level)
    pool.schedule(new Compaction);
}
