// A thread of no pool keeps a slot for each message that it rejects.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "../checks/Inputs/scenarios.h"
#include "Inputs/gates.h"

static Semaphore slots(2);

static void deliver(int message) {
  slots.down();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: connection taken from 'slots' is not returned on every path [pool-leaked-connections]
  if (at_run_time(message) % 2 == 0)
    return;
  slots.up();
}

int main() {
  std::jthread courier([] {
    for (int message = 0; message < 10; ++message)
      deliver(message);
  });
}
