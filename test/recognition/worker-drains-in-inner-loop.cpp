// What a task leaves on its thread outlasts the loop that empties the queue.
// RUN: %check_pooltidy %s
// RUN: %finishes %s
#include "../checks/Inputs/scenarios.h"
#include <atomic>
#include <functional>
#include <mutex>
#include <queue>

static std::mutex mutex;
static std::queue<std::function<void()>> jobs;
static std::atomic<bool> stopping;
static thread_local int token;

static bool hasWork() {
  std::lock_guard lock(mutex);
  return !jobs.empty();
}

static void serve() {
  while (!stopping) {
    while (hasWork()) {
      std::unique_lock lock(mutex);
      std::function<void()> job = std::move(jobs.front());
      jobs.pop();
      lock.unlock();
      job();
    }
    std::this_thread::yield();
  }
}

static void secondRequestHasNoToken() {
  std::thread worker(serve);
  for (int request = 0; request < 2; ++request) {
    std::lock_guard lock(mutex);
    jobs.push([given = at_run_time(1 - request)] {
      if (given)
        token = given;
      // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [pool-thread-local-leak]
      require(token == given);
    });
  }
  work();
  stopping = true;
  worker.join();
}

int main() {
  GOES_WRONG(secondRequestHasNoToken);
  return verdict();
}
