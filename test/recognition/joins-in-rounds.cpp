// join() wakes for each result, and leaves only when no job is running.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include <condition_variable>
#include <cstdio>
#include <deque>
#include <functional>
#include <thread>

class Jobs {
public:
  void add(std::function<void()> job) {
    std::lock_guard lock(mutex_);
    pending_.push_back(std::move(job));
    changed_.notify_all();
  }
  void join() {
    std::unique_lock lock(mutex_);
    for (;;) {
      changed_.wait(lock, [this] { return isIdle() || !results_.empty(); });
      for (; !results_.empty(); results_.pop_front())
        std::printf("%d\n", results_.front());
      if (isIdle())
        return;
    }
  }

private:
  bool isIdle() const { return pending_.empty() && running_ == 0; }
  void serve() {
    std::unique_lock lock(mutex_);
    for (;;) {
      changed_.wait(lock, [this] { return !pending_.empty(); });
      ++running_;
      auto job = std::move(pending_.front());
      pending_.pop_front();
      lock.unlock();
      job();
      lock.lock();
      results_.push_back(0);
      --running_;
      changed_.notify_all();
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> pending_;
  std::deque<int> results_;
  int running_ = 0;
  std::jthread first_{[this] { serve(); }}, second_{[this] { serve(); }};
};

int main() {
  Jobs jobs;
  jobs.add([&] {
    jobs.add([] {});
    jobs.join();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'jobs' (2 threads) waits for the whole pool, itself included [pool-nested-wait]
  });
  jobs.join();
}
