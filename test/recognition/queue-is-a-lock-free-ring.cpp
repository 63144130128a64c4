// A lock-free ring for one reader holds pointers to jobs, between two atomic
// cursors. A job waits for one that it has put in behind itself.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include <atomic>
#include <functional>
#include <future>
#include <thread>

using Job = std::function<void()>;

class Ring {
public:
  void push(Job *job) { slots_[tail_++ % Capacity].store(job); }

  Job *pop() {
    if (head_.load() == tail_.load())
      return nullptr;
    Job *job = slots_[head_.load() % Capacity].exchange(nullptr);
    if (job)
      ++head_;
    return job;
  }

private:
  static constexpr unsigned Capacity = 16;
  std::atomic<Job *> slots_[Capacity] = {};
  std::atomic<unsigned> head_ = 0, tail_ = 0;
};

int main() {
  Ring ring;
  std::jthread worker([&](std::stop_token stop) {
    while (!stop.stop_requested()) {
      if (Job *job = ring.pop())
        (*job)();
      else
        std::this_thread::yield();
    }
  });
  std::promise<void> inner, outer;
  Job child = [&] { inner.set_value(); };
  Job parent = [&] {
    ring.push(&child);
    inner.get_future().wait();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'ring' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
    outer.set_value();
  };
  ring.push(&parent);
  outer.get_future().wait();
}
