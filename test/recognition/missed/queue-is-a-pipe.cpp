// Passing a receipt as an int blocks the only reader on a job behind it in the
// pipe. This is missed. A pipe is not seen as a queue.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "../Inputs/pipe_pool.h"
#include "../Inputs/receipt.h"

static int withTax(int cents) { return cents + cents / 5; }

int main() {
  PipePool pool(1);
  int total = Receipt<int>(pool, [&pool] {
    Receipt<int> postage(pool, [] { return 500; });
    return withTax(postage);
  });
  return total == 600 ? 0 : 2;
}
