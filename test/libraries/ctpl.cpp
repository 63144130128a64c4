// CTPL passes each task its worker's index, and then the task's own arguments.
// RUN: %check_pooltidy %s -- -I%S/Inputs

#include <ctpl_stl.h>

static void parent(int, ctpl::thread_pool *on) {
  on->push([](int) { return 1; }).get();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}'pool{{.*}} [pool-nested-wait]
}

void everyWorkerWaits() {
  ctpl::thread_pool pool(2);
  for (int i = 0; i < 2; ++i)
    pool.push(parent, &pool);
}

void spareWorker() {
  ctpl::thread_pool pool;
  pool.resize(2);
  pool.push([&](int) { pool.push([](int) { return 1; }).get(); });
}
