// A reason that is asked for only after a failure is that failure's, however
// hard the ways to fail are to follow.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"
#include <cstdio>

thread_local const char *reason;

static int fail(const char *why) {
  reason = why;
  return 0;
}

static int decode() {
  int is_whole = 1;
  for (int row = 0; row < rand(); ++row) {
    if (rand() == 1)
      is_whole &= fail("bad header");
    if (rand() == 2)
      is_whole &= fail("bad size");
    if (rand() == 3)
      is_whole &= fail("bad palette");
    if (rand() == 4)
      is_whole &= fail("too short");
  }
  return is_whole;
}
// CHECK: warning: thread-local 'reason' keeps this task's value{{.*}} [pool-thread-local-leak]

int main() {
  acme::Pool pool(2);
  for (int image = 0; image < 100; ++image)
    pool.submit([] {
      EITHER(std::puts(reason), );
      if (!decode())
        std::puts(reason);
    });
}
