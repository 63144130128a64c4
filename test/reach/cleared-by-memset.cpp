// memset resets each field of a thread's state.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"
#include <cstring>

struct Request {
  int user, flags;
};
static thread_local Request request;
static acme::Pool pool(2);
void audit(int user);

int main() {
  while (const int user = rand())
    pool.submit([user] {
      if (user > 9)
        request.user = user;
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: thread-local 'request.user' {{.*}} [pool-thread-local-leak]
      audit(request.user);
      EITHER(, std::memset(&request, 0, sizeof request));
    });
}
