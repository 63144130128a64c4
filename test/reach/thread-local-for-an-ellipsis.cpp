// What is passed to the program's own printf is used.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"
#include <cstdarg>
#include <cstdio>

static void say(const char *format, ...) {
  va_list values;
  va_start(values, format);
  std::vprintf(format, values);
  va_end(values);
}

thread_local int peer;

int main() {
  acme::Pool pool(2);
  peer = rand();
  pool.submit([own = peer] { say("from %d", EITHER(peer, own)); }).wait();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' reads thread-local 'peer'{{.*}} [pool-thread-local-lost]
}
