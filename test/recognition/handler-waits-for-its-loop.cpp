// The handlers of an event loop keep the thread that runs its queue.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include <functional>
#include <future>
#include <mutex>
#include <poll.h>
#include <thread>
#include <vector>

class Reactor {
public:
  std::function<void()> onTick;
  void start() { thread_ = std::jthread([this] { loop(); }); }
  void post(std::function<void()> work) {
    std::lock_guard lock(mutex_);
    pending_.push_back(std::move(work));
  }

private:
  void loop() {
    for (;;) {
      if (poll(nullptr, 0, 10) == 0)
        onTick();
      std::vector<std::function<void()>> batch;
      {
        std::lock_guard lock(mutex_);
        batch.swap(pending_);
      }
      for (auto &work : batch)
        work();
    }
  }
  std::mutex mutex_;
  std::vector<std::function<void()>> pending_;
  std::jthread thread_;
};

int main() {
  Reactor reactor;
  reactor.onTick = [&] {
    std::promise<void> done;
    reactor.post([&] { done.set_value(); });
    done.get_future().wait();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'reactor' (1 thread) waits {{.*}} [pool-nested-wait]
  };
  reactor.start();
  reactor.post([] {});
}
