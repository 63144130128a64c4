// The way to a callback that is kept as a void pointer is through the code that registers it.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"

acme::Pool pool(1), other(1);

enum Event { Closed, Failed, Accepted };
void *handlers[64];

static void onRequest() {
  pool.submit([] { EITHER(pool, other).submit([] {}).wait(); });
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool
}

static void connect(int socket) { handlers[socket] = reinterpret_cast<void *>(onRequest); }

static void onListener(Event event, int socket) {
  if (event == Accepted)
    connect(socket);
}

extern "C" void *roundTrip(long);

int main() {
  onListener(Closed, 0);
  onListener(Failed, 1);
  reinterpret_cast<void (*)(Event, int)>(roundTrip(rand()))(Accepted, rand());
}
