// Passing a receipt as an int blocks the only reader on a job behind it in the
// pipe, which carries pointers to jobs and so is the queue of a pool.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "Inputs/pipe_pool.h"
#include "Inputs/receipt.h"

static int withTax(int cents) { return cents + cents / 5; }

int main() {
  PipePool pool(1);
  int total = Receipt<int>(pool, [&pool] {
    Receipt<int> postage(pool, [] { return 500; });
    return withTax(postage);
    // CHECK: receipt.h:{{.*}} warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
    // CHECK: queue-is-a-pipe.cpp:[[@LINE-3]]:{{.*}} note: awaited task submitted to 'pool' here
  });
  return total == 600 ? 0 : 2;
}
