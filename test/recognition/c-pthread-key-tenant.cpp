// The tenant stays in the pthread key and the anonymous request sees it.
// RUN: %check_pooltidy %s
// RUN: %goes_wrong %s
#include "Inputs/cpool.h"
#include <pthread.h>

static pthread_key_t tenant_key;
struct request { const char *tenant; const char *served_as; };
static void serve(void *arg) {
  request *r = (request *)arg;
  if (r->tenant)
    pthread_setspecific(tenant_key, r->tenant);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: thread-local 'tenant_key' keeps this task's value, and a later task on 'pool' can read it [pool-thread-local-leak]
  r->served_as = (const char *)pthread_getspecific(tenant_key);
}
int main() {
  pthread_key_create(&tenant_key, nullptr);
  tp_pool *pool = tp_create(1);
  request first = {"acme", nullptr}, second = {nullptr, nullptr};
  tp_add(pool, serve, &first);
  tp_add(pool, serve, &second);
  tp_destroy(pool);
  return second.served_as ? 1 : 0;
}
