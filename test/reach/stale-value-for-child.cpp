// What an earlier task left is used when it is handed to a further task.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"

static acme::Pool pool(2), senders(2);
static thread_local int user;
void send_to(int user);

static void handle() {
  EITHER(, user = 0);
  if (rand())
    user = rand();
  senders.submit([to = user] { send_to(to); });
  // CHECK: warning: {{.*}}'user'{{.*}} [pool-thread-local-leak]
}

int main() {
  while (rand())
    pool.submit(&handle);
}
