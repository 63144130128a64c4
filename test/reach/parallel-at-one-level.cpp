// A level that equals an unknown setting is not one less than it too.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"

acme::Pool pool(1);

static void search(int level, int parallel_level) {
  if (level EITHER(>=, ==) parallel_level)
    pool.submit([=] { search(level - 1, parallel_level); }).wait();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits {{.*}} [pool-nested-wait]
}

int main() { search(rand(), rand()); }
