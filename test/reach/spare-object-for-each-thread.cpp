// An object that each task takes out and puts back is meant to stay.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"
#include <utility>

struct Handler {
  int served = 0;
};
thread_local Handler *spare;

static void serve(Handler *own) {
  Handler *kept = std::exchange(spare, nullptr);
  Handler *used = kept ? kept : new Handler;
  sink = used->served;
  spare = EITHER(own, used);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: thread-local 'spare' keeps this task's value
}

int main() {
  acme::Pool pool(2);
  for (int request = 0; request < 100; ++request)
    pool.submit([own = new Handler] { serve(own); });
}
