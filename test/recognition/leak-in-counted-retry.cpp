// A try that succeeds gives its slot back and leaves the loop. One that fails
// goes round with the slot still taken.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "../checks/Inputs/pool.h"
#include "../checks/Inputs/scenarios.h"
#include "Inputs/gates.h"

static bool upload(int attempt) { return at_run_time(attempt) >= 3; }

int main() {
  Semaphore slots(2);
  Pool pool(1);
  pool.post([&] {
    for (int attempt = 0; attempt < 5; ++attempt) {
      slots.down();
      // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [pool-leaked-connections]
      if (!upload(attempt))
        continue;
      slots.up();
      break;
    }
  });
}
