// What a library works out from a thread-local is still a test of that.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"
#include <chrono>
#include <cstdio>

using Clock = std::chrono::steady_clock;

static void report(bool isUrgent) {
  static thread_local auto last = Clock::now();
  const auto now = Clock::now();
  const double idle = std::chrono::duration<double>(now - last).count();
  if (EITHER(isUrgent, idle > 5))
    last = now;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: thread-local 'last' keeps this task's value
  std::printf("%f\n", idle);
}

int main() {
  acme::Pool pool(2);
  for (int request = 0; request < 100; ++request)
    pool.submit([isUrgent = rand() > 5] { report(isUrgent); });
}
