// Tasks that each wait for their pool to be idle are one nested wait, and no
// barrier besides.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include <condition_variable>
#include <functional>
#include <thread>
#include <vector>

class Pool {
public:
  explicit Pool(int threads) {
    for (int i = 0; i < threads; ++i)
      std::thread([this] { serve(); }).detach();
  }
  void run(std::function<void()> job, int times = 1) {
    std::lock_guard lock(mutex_);
    jobs_.emplace_back(Job{std::move(job), times});
    changed_.notify_all();
  }
  void wait() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return jobs_.empty() && busy_ == 0; });
  }

private:
  struct Job {
    std::function<void()> body;
    int times;
  };
  void serve() {
    std::unique_lock lock(mutex_);
    for (;;) {
      changed_.wait(lock, [this] { return !jobs_.empty(); });
      auto job = jobs_.back().body;
      if (jobs_.back().times > 1)
        --jobs_.back().times;
      else
        jobs_.pop_back();
      ++busy_;
      lock.unlock();
      job();
      lock.lock();
      --busy_;
      changed_.notify_all();
    }
  }
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Job> jobs_;
  int busy_ = 0;
};

static void spread(Pool &pool, int times, std::function<void()> job) {
  pool.run(std::cref(job), times);
  pool.wait();
}

int main(int argc, char **) {
  static Pool pool(argc + 1);
  static int parts = argc * 8;
  spread(pool, parts, [] {
    spread(pool, parts, [] {});
    // CHECK: :[[@LINE-1]]:5: warning: task on 'pool' (an unknown number of threads) waits for the whole pool, itself included [pool-nested-wait]
  });
}
