// The subquery does not say that it is nested, so it cannot use the reserve.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "Inputs/links.h"
#include "Inputs/prio_pool.h"

static void subquery(Slots &slots) {
  slots.enter(false);
  pauseMs(2);
  slots.leave();
}
static void query(Slots &slots) {
  slots.enter(false);
  pauseMs(300);
  subquery(slots);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'slots' has 3 connections, but 2 threads holding 3 each need 5 [pool-undersized-connections]
  slots.leave();
}
int main() {
  Slots slots(3, 1);
  PrioPool pool({.threads = 6});
  for (int i = 0; i < 24; ++i) pool.post([&] { query(slots); });
}
