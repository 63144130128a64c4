// Workers are started up to the lesser of a limit and the unfinished jobs, so
// the limit is the pool's size.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include <algorithm>
#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

class Elastic {
public:
  explicit Elastic(size_t limit) : limit_(limit) {}

  void post(std::function<void()> job) {
    std::lock_guard lock(mutex_);
    jobs_.push_back(std::move(job));
    ++unfinished_;
    if (workers_.size() < std::min(limit_, unfinished_))
      workers_.emplace_back([this] { serve(); });
    changed_.notify_one();
  }

private:
  void serve() {
    for (;;) {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [this] { return !jobs_.empty(); });
      std::function<void()> job = std::move(jobs_.front());
      jobs_.pop_front();
      lock.unlock();
      job();
      lock.lock();
      --unfinished_;
    }
  }

  size_t limit_, unfinished_ = 0;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> jobs_;
  std::vector<std::jthread> workers_;
};

int main() {
  Elastic pool(1);
  std::promise<void> inner, outer;
  pool.post([&] {
    pool.post([&] { inner.set_value(); });
    inner.get_future().wait();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
    outer.set_value();
  });
  outer.get_future().wait();
}
