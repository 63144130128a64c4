// A lock that is polled for has nothing from a task that has not begun.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"
#include <atomic>
#include <mutex>
#include <thread>

acme::Pool pool(2);
std::mutex table;

struct SharedSpin {
  static constexpr unsigned Written = 1u << 30;
  std::atomic<unsigned> count = 0;
  void lock() {
    unsigned free = 0;
    while (!count.compare_exchange_weak(free, Written)) {
      free = 0;
      if (count.compare_exchange_strong(free, Written))
        break;
      std::this_thread::yield();
      free = 0;
    }
  }
  void unlock() { count = 0; }
  void lock_shared() {
    while (count.fetch_add(1) >= Written)
      std::this_thread::yield();
  }
  void unlock_shared() { count.fetch_sub(1); }
} file;

int main() {
  auto read = pool.submit([] {
    std::lock_guard held(table);
    file.lock_shared();
    file.unlock_shared();
    file.lock();
    file.unlock();
  });
  std::lock_guard held(table);
  file.lock();
  file.unlock();
  EITHER(read.wait(), );
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'table' is held while waiting for a task on 'pool' that needs it
}
