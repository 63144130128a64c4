// Each message is sent again until it gets through, and only the try that
// succeeds gives its seat back.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "../checks/Inputs/pool.h"
#include "Inputs/seats.h"
#include <cstdlib>

static bool transmit() { return std::rand() % 8 == 0; }

static void send(Seats &seats) {
  for (;;) {
    seats.take();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: connection taken from 'seats' is not returned on every path [pool-leaked-connections]
    if (!transmit())
      continue;
    seats.give();
    return;
  }
}

int main() {
  Seats seats(2);
  Pool pool(2);
  for (int i = 0; i < 20; ++i)
    pool.post([&] { send(seats); });
}
