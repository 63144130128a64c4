// What a static's initialiser leaves in a thread-local is not what every thread
// starts with, and to fill it twice is still to fill it.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"

static thread_local int id;
static acme::Pool pool(2);
int thread_id();
void print(int id);

static int log(int user) {
  if (id == 0)
    id = EITHER(user, thread_id());
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: thread-local 'id' {{.*}} [pool-thread-local-leak]
  print(id);
  return 1;
}

int main() {
  while (const int user = rand())
    pool.submit([user] {
      static const int greeted = log(rand());
      log(user + greeted);
      log(user);
    });
}
