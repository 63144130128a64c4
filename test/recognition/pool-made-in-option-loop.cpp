// Each pool that a loop over the options makes replaces the last, so there is
// only one.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "../checks/Inputs/pool.h"
#include <cstring>

static std::unique_ptr<Pool> pool;

int main(int argc, char **argv) {
  for (int i = 0; i < argc; ++i)
    if (std::strcmp(argv[i], "--serial") != 0)
      pool = std::make_unique<Pool>(1);
  if (!pool)
    return 0;
  std::future<void> outer = pool->submit([] {
    pool->submit([] {}).get();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [pool-nested-wait]
  });
  outer.get();
}
