// A recursive lookup keeps a client at each of four levels, and there are
// three. This is missed. A pool that hands an item straight to a waiter has no
// count to follow.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "../Inputs/fair_clients.h"
#include "../Inputs/monitor_pool.h"

static int follow(FairClients &clients, int hops) {
  FairClients::Loan client(clients);
  int value = client->get(hops);
  return hops == 0 ? value : follow(clients, hops - 1);
}

int main() {
  FairClients clients(3);
  MonitorPool pool({.threads = 1});
  pool.defer([&] { follow(clients, 3); });
}
