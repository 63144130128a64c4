// The last error is read only after a failure, and each way to fail writes it.
// RUN: %check_pooltidy %s
// RUN: %finishes %s
#include "../checks/Inputs/pool.h"
#include "../checks/Inputs/scenarios.h"

static thread_local int last_error = 0;

static bool validate(int size) {
  if (size < 0) {
    last_error = 1;
    return false;
  }
  if (size > 2) {
    last_error = 2;
    return false;
  }
  return true;
}

int main() {
  Pool pool(2);
  for (int i = -1; i < 5; ++i)
    pool.post([i] {
      if (!validate(at_run_time(i)))
        require(last_error == (i < 0 ? 1 : 2));
    });
}
