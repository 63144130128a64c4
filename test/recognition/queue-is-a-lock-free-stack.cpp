// The only worker waits for a job that it has pushed on a lock-free stack.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include <atomic>
#include <functional>
#include <future>
#include <thread>

class StackPool {
public:
  void post(std::function<void()> job) {
    Node *node = new Node{std::move(job), top_.load()};
    while (!top_.compare_exchange_weak(node->next, node)) {
    }
  }

private:
  struct Node {
    std::function<void()> job;
    Node *next;
  };

  void serve(std::stop_token stop) {
    while (!stop.stop_requested()) {
      Node *node = top_.load();
      if (!node) {
        std::this_thread::yield();
      } else if (top_.compare_exchange_weak(node, node->next)) {
        node->job();
        delete node;
      }
    }
  }

  std::atomic<Node *> top_ = nullptr;
  std::jthread worker_{[this](std::stop_token stop) { serve(stop); }};
};

int main() {
  StackPool pool;
  std::promise<void> inner, outer;
  pool.post([&] {
    pool.post([&] { inner.set_value(); });
    inner.get_future().wait();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
    outer.set_value();
  });
  outer.get_future().wait();
}
