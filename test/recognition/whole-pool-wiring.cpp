// A wait for the whole pool has a note at the line that chose the pool, which
// is how a commit that changes only that line is held to it.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "Inputs/monitor_pool.h"

struct Reloader {
  explicit Reloader(MonitorPool &pool) : pool_(pool) {}
  void reload() { pool_.quiesce(); }
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (2 threads) waits for the whole pool, itself included
  MonitorPool &pool_;
};

int main() {
  MonitorPool pool({.threads = 2});
  Reloader reloader(pool);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: 'pool_' is 'pool' for this object
  pool.defer([&] { reloader.reload(); });
  pool.quiesce();
}
