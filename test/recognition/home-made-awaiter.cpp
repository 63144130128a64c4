// A coroutine on the only worker blocks for another that hops to the same pool.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "Inputs/coro_pool.h"

static Async loadRow(CoroPool &pool, int &row) {
  co_await pool.schedule();
  row = 7;
}

static Async render(CoroPool &pool) {
  co_await pool.schedule();
  int row = 0;
  loadRow(pool, row).join();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
}

int main() {
  CoroPool pool(1);
  render(pool).join();
}
