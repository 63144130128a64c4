// A C function reads the record that it is given.
// RUN: %check_pooltidy %s
#include "../checks/Inputs/pool.h"
#include <netdb.h>

static thread_local int family = AF_UNSPEC;

int main() {
  Pool pool(1);
  family = AF_INET6;
  pool.post([] {
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [pool-thread-local-lost]
    addrinfo hints{}, *found = nullptr;
    hints.ai_family = family;
    getaddrinfo("localhost", nullptr, &hints, &found);
  });
}
