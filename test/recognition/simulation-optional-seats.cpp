// Two workers take three seats each out of four, one short of the five needed.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "Inputs/seats.h"
#include "Inputs/nursery.h"
#include "Inputs/message_pool.h"
#include <optional>

static void simulate(Seats &seats) {
  Seat solver(seats);
  solver.use();
  std::optional<Seat> mesher, viewer;
  mesher.emplace(seats).use();
  viewer.emplace(seats).use();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'seats' has 4 connections, but 2 threads holding 3 each need 5 [pool-undersized-connections]
}

int main() {
  Seats seats(4);
  auto pool = MessagePool::Builder().threads(2).build();
  Nursery runs(pool);
  for (int run = 0; run < 6; ++run) runs << [&] { simulate(seats); };
}
