// A default that leaves a pool no threads is not the setting that it is used with.
// RUN: %finds_fault
// RUN: %clears_twin
#include "pool.h"
#include "twin.h"
#include <cstdlib>

int threads = 1;

int main(int argc, char **argv) {
  for (int i = 1; i < argc; ++i)
    if (argv[i][0] == 'j')
      threads = std::atoi(argv[i] + 1);
  Pool pool(threads - 1), other(1);
  for (int i = 0; i < threads; ++i)
    if (threads > 1)
      pool.submit([&] { EITHER(pool, other).submit([] {}).wait(); });
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' ({{.*}}) waits for a task queued on the same pool
}
