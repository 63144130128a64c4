// A loop over a buffer that another task fills ends by itself. A spin does not.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"

static acme::Pool pool(1);
static volatile char line[80];

int main() {
  pool.submit([] {
    pool.submit([] { line[0] = 'x'; });
    const volatile char *at = line;
    while (EITHER(line[0] == 0, *at == ' '))
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) {{.*}} [pool-nested-wait]
      EITHER(, ++at);
  });
}
