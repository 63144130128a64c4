// A loop that moves the count that it tests needs no other task to end it.
// RUN: %check_pooltidy %s --config %S/Inputs/acme.yaml
#include "Inputs/acme.h"

bool is_ready();
int backlog = 0, done = 0;

void add_and_drain() {
  ++backlog;
  while (backlog != 0) {
    if (is_ready())
      --backlog;
    ++done;
  }
}

// Nor does it meet the others that add to the count.
int filled = 0;

void fill() {
  filled += 3;
  while (filled < 100)
    if (is_ready())
      ++filled;
}

int main() {
  acme::Pool fillers(1);
  fillers.submit([] { fill(); });
  fillers.submit([] { fill(); });

  acme::Pool pool(1);
  pool.submit([] { add_and_drain(); });
  pool.submit([] {
    if (backlog > 0)
      --backlog;
  });
}
