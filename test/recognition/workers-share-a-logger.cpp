// Each worker calls the logger before it takes an item. That makes the logger
// no queue, and the two pools no one pool.
// RUN: %check_pooltidy %s
// RUN: %pooltidy check %s -- -std=c++20 2>&1 | FileCheck %s --check-prefix=POOLS
// RUN: %finishes %s
// POOLS: ; 2 pools;
#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>

struct Logger {
  virtual void log(const char *) {}
};
static Logger quiet, loud;
static std::atomic<Logger *> logger = &quiet;

class Pool {
public:
  ~Pool() {
    post(nullptr);
    worker_.join();
  }
  void post(std::function<void()> job) {
    std::lock_guard lock(mutex_);
    jobs_.push_back(std::move(job));
    posted_.notify_one();
  }

private:
  void work() {
    while (true) {
      std::unique_lock lock(mutex_);
      logger.load()->log("idle");
      posted_.wait(lock, [this] { return !jobs_.empty(); });
      std::function<void()> job = std::move(jobs_.front());
      jobs_.pop_front();
      lock.unlock();
      if (!job)
        return;
      job();
    }
  }

  std::mutex mutex_;
  std::condition_variable posted_;
  std::deque<std::function<void()>> jobs_;
  std::thread worker_{&Pool::work, this};
};

int main() {
  Pool disk, requests;
  logger = &loud;
  for (int request = 0; request < 4; ++request)
    requests.post([&] {
      auto read = std::make_shared<std::promise<void>>();
      disk.post([read] { read->set_value(); });
      read->get_future().wait();
    });
}
