// One slot is kept for nested requests.
// RUN: %check_pooltidy %s
// RUN: %finishes %s
#include "Inputs/links.h"
#include "Inputs/prio_pool.h"

static void subquery(Slots &slots) {
  slots.enter(true);
  pauseMs(2);
  slots.leave();
}
static void query(Slots &slots) {
  slots.enter(false);
  pauseMs(10);
  subquery(slots);
  slots.leave();
}
int main() {
  Slots slots(3, 1);
  PrioPool pool({.threads = 6});
  for (int i = 0; i < 8; ++i) pool.post([&] { query(slots); });
}
