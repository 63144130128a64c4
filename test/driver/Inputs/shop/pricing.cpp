#include "pricing.h"

static void look_up(void *) {}

void Pricing::total() {
  pool_.post(look_up, this);
  pool_.drain();
}
