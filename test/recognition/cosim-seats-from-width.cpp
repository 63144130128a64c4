// Each job holds two seats, and there is one more seat than workers.
// RUN: %check_pooltidy %s
// RUN: %finishes %s
#include "Inputs/seats.h"
#include "Inputs/nursery.h"
#include "Inputs/parked_pool.h"

struct Cosimulation {
  explicit Cosimulation(Seats &seats) : analog(seats), digital(seats) {}
  Seat analog, digital;
};

int main(int argc, char **) {
  ParkedPool pool(argc + 2);
  Seats seats(pool.width() + 1);
  Nursery runs(pool);
  for (int run = 0; run < 5; ++run) runs << [&] { Cosimulation(seats).analog.use(); };
}
