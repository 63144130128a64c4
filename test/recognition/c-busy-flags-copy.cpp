// Two copy jobs each hold one of two handles and wait for a second.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "Inputs/cpool.h"
#include <pthread.h>
#include <unistd.h>

#define HANDLES 2
static int busy[HANDLES];
static pthread_mutex_t mu = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t freed = PTHREAD_COND_INITIALIZER;
static int handle_get() {
  pthread_mutex_lock(&mu);
  for (;;) {
    for (int i = 0; i < HANDLES; i++)
      if (!busy[i]) { busy[i] = 1; pthread_mutex_unlock(&mu); return i; }
    pthread_cond_wait(&freed, &mu);
  }
}
static void handle_put(int i) {
  pthread_mutex_lock(&mu);
  busy[i] = 0;
  pthread_cond_signal(&freed);
  pthread_mutex_unlock(&mu);
}
static void copy_object(void *) {
  int src = handle_get();
  usleep(300000);
  int dst = handle_get();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'busy' has 2 connections, but 2 threads holding 2 each need 3 [pool-undersized-connections]
  handle_put(dst);
  handle_put(src);
}
int main() {
  tp_pool *pool = tp_create(2);
  for (int i = 0; i < 20; i++) tp_add(pool, copy_object, nullptr);
  tp_destroy(pool);
}
