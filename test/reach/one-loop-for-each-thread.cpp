// A test that throws if a thread-local is set wants a new thread not to have it.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"
#include <thread>

struct Loop {
  static inline thread_local Loop *current = nullptr;
  explicit Loop(bool is_nested) {
    if (is_nested)
      depth = current ? current->depth + 1 : 0;
    else if (current)
      throw "this thread has a loop";
    current = this;
  }
  ~Loop() { current = nullptr; }
  int depth = 0;
};

int main() {
  acme::Pool pool(1);
  pool.submit([] {});
  Loop accepting(false);
  std::thread([] { Loop serving(EITHER(true, false)); }).join();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: new thread reads thread-local 'current'{{.*}} [pool-thread-local-lost]
}
