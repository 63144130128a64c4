// A coroutine on the only worker blocks for another that hops to the same pool.
// This is missed. A home-made awaiter is not seen to move its coroutine to the
// pool.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "../Inputs/coro_pool.h"

static Async loadRow(CoroPool &pool, int &row) {
  co_await pool.schedule();
  row = 7;
}

static Async render(CoroPool &pool) {
  co_await pool.schedule();
  int row = 0;
  loadRow(pool, row).join();
}

int main() {
  CoroPool pool(1);
  render(pool).join();
}
