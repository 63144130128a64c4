// What the task holds after its loop is not known, but one call's early return is plain.
// RUN: %check_pooltidy %s
#include "../checks/Inputs/pool.h"
#include "Inputs/seats.h"
#include <cstdlib>

static int state;

static bool verify(Seats &seats) {
  seats.take();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: connection taken from 'seats' is not returned on every path [pool-leaked-connections]
  if (std::rand() % 2)
    return false;
  seats.give();
  return true;
}

static void parse(Seats &seats) {
  for (int step = 0; step != 3; step = std::rand())
    if (step == 2)
      state = verify(seats);
}

int main() {
  Seats seats(2);
  Pool pool(2);
  for (int i = 0; i < 20; ++i)
    pool.post([&] { parse(seats); });
}
