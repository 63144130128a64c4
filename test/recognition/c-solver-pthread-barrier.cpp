// Six strips meet at a pthread barrier on four threads.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "Inputs/cpool.h"
#include <pthread.h>

enum { STRIPS = 6, THREADS = 4 };
static pthread_barrier_t step; 
static void relax(void *) {
  for (int it = 0; it < 3; it++)
    pthread_barrier_wait(&step);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 6 tasks must meet here, but 'pool' has 4 threads [pool-barrier-starvation]
}
int main() {
  tp_pool *pool = tp_create(THREADS);
  pthread_barrier_init(&step, nullptr, STRIPS);
  for (int i = 0; i < STRIPS; i++) tp_add(pool, relax, nullptr);
  tp_wait(pool);
  tp_destroy(pool);
}
