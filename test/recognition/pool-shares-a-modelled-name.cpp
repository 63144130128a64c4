// A class with the name of a modelled pool is read when the program defines it. This one has one
// queue for all its workers, so no child is stuck behind its parent.
// RUN: %check_pooltidy %s

#include "../checks/Inputs/pool.h"

namespace thread_pool {
class ThreadPool {
public:
  explicit ThreadPool(int threads);
  std::future<void> submit(std::function<void()> work) { return workers_.submit(std::move(work)); }

private:
  Pool workers_;
};

ThreadPool::ThreadPool(int threads) : workers_(threads) {}
} // namespace thread_pool

int main() {
  thread_pool::ThreadPool narrow(1), wide(2);
  wide.submit([&] { wide.submit([] {}).get(); }).get();
  narrow.submit([&] { narrow.submit([] {}).get(); }).get();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [pool-nested-wait]
}
