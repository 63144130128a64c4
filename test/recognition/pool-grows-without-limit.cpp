// A pool that starts a worker whenever none is idle cannot starve.
// RUN: %check_pooltidy %s
// RUN: %finishes %s
#include <condition_variable>
#include <deque>
#include <functional>
#include <latch>
#include <thread>

/// Starts a worker whenever none is idle, and past its limit refuses the job.
class Elastic {
public:
  explicit Elastic(int limit) : limit_(limit) {}

  bool post(std::function<void()> job) {
    std::lock_guard lock(mutex_);
    if (idle_ > 0) {
      --idle_;
    } else if (limit_ == 0 || started_ < limit_) {
      ++started_;
      std::thread([this] { serve(); }).detach();
    } else {
      return false;
    }
    jobs_.push_back(std::move(job));
    changed_.notify_one();
    return true;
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
      ++idle_;
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> jobs_;
  int limit_, started_ = 0, idle_ = 0;
};

int main() {
  Elastic &pool = *new Elastic(0);
  static std::latch child(1), parent(1);
  pool.post([&] {
    pool.post([] { child.count_down(); });
    child.wait();
    parent.count_down();
  });
  parent.wait();
}

