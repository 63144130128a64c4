// A call that is followed by more code does not always fail, whatever a stale
// value says.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"

struct Option {
  void excludes(const Option *other) {
    if (other == this)
      throw 1;
    sink = sink + 1, sink = sink + 2, sink = sink + 3, sink = sink + 4;
    sink = sink + 5, sink = sink + 6, sink = sink + 7, sink = sink + 8;
  }
};

static Option options[64];
static int used;

int main() {
  Option *quiet = &options[rand() % 32], *verbose = &options[32 + rand() % 32];
  quiet->excludes(verbose);
  acme::Pool pool(1), other(1);
  pool.submit([&] {
    EITHER(pool, other).submit([] { ++used; }).wait();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool
  });
}
