// No unsigned count is below 0, so a task that asks for no threads adds no
// worker.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "Inputs/channel.h"
#include <atomic>
#include <functional>
#include <future>
#include <thread>

class Workers {
public:
  static Workers &get(size_t threads = 0) {
    static Workers only;
    while (threads > only.count_)
      only.addWorker();
    return only;
  }
  std::future<void> submit(std::function<void()> job) {
    auto task = std::make_shared<std::packaged_task<void()>>(std::move(job));
    std::future<void> result = task->get_future();
    jobs_.push([task] { (*task)(); });
    return result;
  }

private:
  void addWorker() {
    ++count_;
    std::thread([this] {
      for (std::function<void()> job; jobs_.pop(job);)
        job();
    }).detach();
  }
  Channel<std::function<void()>> jobs_;
  std::atomic<size_t> count_ = 0;
};

int main() {
  std::future<void> outer = Workers::get(1).submit([] {
    Workers::get().submit([] {}).get();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'only' (1 thread) waits {{.*}} [pool-nested-wait]
  });
  outer.get();
}
