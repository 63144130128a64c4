// A look-up in a table that is out of view need not give its default.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"

static const int nobody = 0;
static thread_local int user;
static acme::Pool pool(2);
const int *find_user(int request);
void audit(int user);

int main() {
  while (const int request = rand())
    pool.submit([request] {
      const int &found = request > 9 ? *find_user(request) : nobody;
      if (EITHER(found, true))
        user = found;
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: thread-local 'user' {{.*}} [pool-thread-local-leak]
      audit(user);
    });
}
