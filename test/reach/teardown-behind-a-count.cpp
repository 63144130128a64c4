// A count of a pool's users does not fall to zero in a task that has raised it.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"
#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <thread>

static std::deque<std::function<void()>> jobs;
static std::mutex mutex;
static std::condition_variable filled;
static std::thread worker;
static std::atomic<int> users;
static bool isStopping;

static void work() {
  for (;;) {
    std::unique_lock lock(mutex);
    filled.wait(lock, [] { return isStopping || !jobs.empty(); });
    if (jobs.empty())
      return;
    auto job = jobs.front();
    jobs.pop_front();
    lock.unlock();
    job();
  }
}

static void leave() {
  --users;
  if (users != 0)
    return;
  mutex.lock();
  isStopping = true;
  mutex.unlock();
  filled.notify_all();
  worker.join();
  // CHECK: warning: task on 'jobs' (1 thread) waits for the whole pool, itself included
}

int main() {
  ++users;
  worker = std::thread(work);
  EITHER(++users, );
  mutex.lock();
  jobs.push_back([] {
    EITHER(, ++users);
    leave();
  });
  mutex.unlock();
  filled.notify_one();
  leave();
}
