// A long task is run again once its submitter has set a thread-local.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"

acme::Pool pool(2);
thread_local int budget;

static void search() {
  FOUR(FOUR(FOUR(COSTLY)))
  if (budget)
    sink = budget;
}

static void start() { pool.submit(search).wait(); }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' reads thread-local 'budget', which is set only on the submitting thread

int main() {
  FOUR(start();)
  EITHER(budget, sink) = rand();
  start();
}
