// A handler's write counts even if the call that throws is stepped over.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"

static thread_local bool failed;
void skip_request();

static void parse() {
  COSTLY
  if (rand())
    throw 1;
}

static void handle() {
  EITHER(, failed = false);
  try {
    parse();
  } catch (int) {
    failed = true;
  }
  if (failed)
    skip_request();
  // CHECK: warning: {{.*}}'failed'{{.*}} [pool-thread-local-leak]
}

int main() {
  acme::Pool pool(2);
  while (rand())
    pool.submit(&handle);
}
