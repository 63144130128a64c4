// An entry point that main does not reach uses the pool that main starts.
// RUN: %check_pooltidy %s --whole-program
#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <thread>
#include <vector>

class Manager {
public:
  void start(int count);
  void post(std::function<void()> job) {
    std::lock_guard lock(mutex_);
    jobs_.push_back(std::move(job));
    filled_.notify_one();
  }

private:
  std::mutex mutex_;
  std::condition_variable filled_;
  std::deque<std::function<void()>> jobs_;
  std::vector<std::thread> threads_;
};
Manager manager;

void Manager::start(int count) {
  for (int i = 0; i < count; ++i)
    threads_.emplace_back([this] {
      for (;;) {
        std::unique_lock lock(mutex_);
        filled_.wait(lock, [this] { return !jobs_.empty(); });
        auto job = std::move(jobs_.front());
        jobs_.pop_front();
        lock.unlock();
        job();
      }
    });
}

void scale() {
  manager.post([] {
    std::promise<void> done;
    manager.post([&] { done.set_value(); });
    done.get_future().wait();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'manager' {{.*}} [pool-nested-wait]
  });
}

static void setUp() { manager.start(4); }
int main() { setUp(); }
