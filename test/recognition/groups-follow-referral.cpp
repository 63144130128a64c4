// Three workers each hold one of three slots and check out another for a
// referral.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "Inputs/directory_slots.h"
#include "Inputs/nursery.h"
#include "Inputs/parked_pool.h"

static void resolve(Directory &directory, bool referred) {
  int slot = directory.checkOut();
  directory.search(slot);
  if (referred) {
    int second = directory.checkOut();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'directory' has 3 connections, but 3 threads holding 2 each need 4 [pool-undersized-connections]
    directory.search(second);
    directory.checkIn(second);
  }
  directory.checkIn(slot);
}

int main() {
  Directory directory(3);
  ParkedPool pool(3);
  Nursery logins(pool);
  for (int user = 0; user < 9; ++user) logins << [&, user] { resolve(directory, user < 8); };
}
