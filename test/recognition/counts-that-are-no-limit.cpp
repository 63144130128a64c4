// A semaphore that guards a queue is no limit on its length, and a bounded inbox lends nothing.
// RUN: %check_pooltidy %s

#include <condition_variable>
#include <functional>
#include <future>
#include <optional>
#include <queue>
#include <semaphore>
#include <thread>

bool more();
void record(int);

class Crew {
public:
  Crew() {
    for (int i = 0; i < 2; ++i)
      std::thread([this] { serve(); }).detach();
  }
  void post(std::function<void()> job) {
    guard_.acquire();
    jobs_.push(std::move(job));
    guard_.release();
    queued_.release();
  }

private:
  void serve() {
    for (;;) {
      queued_.acquire();
      guard_.acquire();
      auto job = std::move(jobs_.front());
      jobs_.pop();
      guard_.release();
      job();
    }
  }
  std::counting_semaphore<> guard_{1}, queued_{0};
  std::queue<std::function<void()>> jobs_;
};

class Inbox {
public:
  explicit Inbox(size_t limit) : limit_(limit) {}
  void push(int item) {
    std::unique_lock lock(mutex_);
    room_.wait(lock, [this] { return items_.size() < limit_; });
    items_.push(item);
  }
  int pop() {
    std::lock_guard lock(mutex_);
    const int item = items_.front();
    items_.pop();
    room_.notify_one();
    return item;
  }

private:
  const size_t limit_;
  std::mutex mutex_;
  std::condition_variable room_;
  std::queue<int> items_;
};

size_t configuredLimit();

int main() {
  Crew forwarding, waiting;
  Inbox inbox(configuredLimit());
  while (more()) {
    forwarding.post([&] { forwarding.post([] { record(1); }); });
    forwarding.post([&] {
      inbox.push(1);
      inbox.push(2);
      record(inbox.pop() + inbox.pop());
    });
    waiting.post([&] {
      std::promise<void> done;
      waiting.post([&] { done.set_value(); });
      done.get_future().wait();
      // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'waiting' (2 threads) waits for a task queued on the same pool
    });
  }
}
