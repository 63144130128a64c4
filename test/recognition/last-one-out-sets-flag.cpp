// The pool is idle once no worker is active, which a task cannot wait to see.
// Main can.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include <condition_variable>
#include <functional>
#include <mutex>
#include <queue>
#include <thread>

class Workers {
public:
  explicit Workers(int count) {
    for (int i = 0; i < count; ++i)
      std::thread([this] { serve(); }).detach();
  }
  void post(std::function<void()> job) {
    std::lock_guard lock(mutex_);
    jobs_.push(std::move(job));
    idle_ = false;
    changed_.notify_all();
  }
  void waitUntilIdle() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return idle_; });
  }

private:
  void serve() {
    for (;;) {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [this] { return !jobs_.empty(); });
      std::function<void()> job = std::move(jobs_.front());
      jobs_.pop();
      ++active_;
      lock.unlock();
      job();
      lock.lock();
      --active_;
      if (jobs_.empty() && active_ == 0) {
        idle_ = true;
        changed_.notify_all();
      }
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::queue<std::function<void()>> jobs_;
  int active_ = 0;
  bool idle_ = true;
};

int main() {
  Workers pool(8);
  for (int file = 0; file < 2; ++file)
    pool.post([&] { pool.waitUntilIdle(); });
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [pool-nested-wait]
  pool.waitUntilIdle();
}
