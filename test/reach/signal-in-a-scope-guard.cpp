// A guard's destructor is entered for the closure that it holds.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"
#include <condition_variable>

template <class Action> struct OnExit {
  Action action;
  ~OnExit() { action(); }
};

acme::Pool scanners(1), helpers(1);

static void scan() {
  std::mutex mutex;
  std::condition_variable finished;
  int under_way = 1;
  EITHER(scanners, helpers).submit([&] {
    OnExit guard{[&] {
      COSTLY
      std::lock_guard lock(mutex);
      --under_way;
      finished.notify_one();
    }};
  });
  std::unique_lock lock(mutex);
  while (under_way)
    finished.wait(lock);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'scanners' (1 thread) waits {{.*}} [pool-nested-wait]
}

int main() { scanners.submit(scan).wait(); }
