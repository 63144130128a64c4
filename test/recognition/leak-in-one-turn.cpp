// A single task drains the pool, as each row that it skips keeps a seat.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "../checks/Inputs/pool.h"
#include "../checks/Inputs/scenarios.h"
#include "Inputs/seats.h"

static bool is_blank(int row) { return at_run_time(row) % 2 == 0; }

int main() {
  Seats seats(2);
  Pool pool(1);
  pool.post([&] {
    for (int row = 0; row < 10; ++row) {
      seats.take();
      // CHECK: :[[@LINE-1]]:{{.*}} warning: connection taken from 'seats' is not returned on every path [pool-leaked-connections]
      if (is_blank(row))
        continue;
      seats.give();
    }
  });
}
