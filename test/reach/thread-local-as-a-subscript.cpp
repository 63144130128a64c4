// A value that an earlier task left is used when it picks an element.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"
#include <vector>

static acme::Pool pool(2);
static std::vector<int> depths(100);

int main() {
  while (const int window = rand())
    pool.submit([window] {
      static thread_local int target;
      if (EITHER(window % 2, true))
        target = window;
      // CHECK: warning: {{.*}}'target'{{.*}} [pool-thread-local-leak]
      sink = depths[target];
    });
}
