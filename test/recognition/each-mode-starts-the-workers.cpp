// Only one branch runs, so the pool has the workers of one.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "../checks/Inputs/scenarios.h"
#include <condition_variable>
#include <deque>
#include <functional>
#include <future>

struct Crew {
  void hire() {
    std::thread([this] {
      for (;;) {
        std::unique_lock lock(mutex);
        changed.wait(lock, [this] { return !jobs.empty(); });
        auto job = std::move(jobs.front());
        jobs.pop_front();
        lock.unlock();
        job();
      }
    }).detach();
  }
  void run(std::function<void()> job) {
    std::promise<void> done;
    {
      std::lock_guard lock(mutex);
      jobs.push_back([&] {
        job();
        done.set_value();
      });
    }
    changed.notify_one();
    done.get_future().wait();
  }
  std::mutex mutex;
  std::condition_variable changed;
  std::deque<std::function<void()>> jobs;
};

int main() {
  static Crew crew;
  if (at_run_time(1))
    crew.hire();
  else
    crew.hire();
  crew.run([] { crew.run([] {}); });
  // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'crew' (1 thread) waits {{.*}} [pool-nested-wait]
}
