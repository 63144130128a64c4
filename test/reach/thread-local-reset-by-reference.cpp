// A long call is followed if it is given a thread-local that it may reset.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"

struct Request {
  int user;
};

static acme::Pool pool(2);
static thread_local Request current;

static void reset(Request &request) {
  COSTLY
  request.user = 0;
}

static void handle() {
  Request other;
  reset(EITHER(other, current));
  if (rand())
    current.user = rand();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: thread-local 'current.user' keeps {{.*}} [pool-thread-local-leak]
  sink = current.user;
}

int main() {
  while (rand())
    pool.submit(&handle);
}
