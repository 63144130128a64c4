// Code with no source calls back a function, with the pointer that came with it.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"

struct Server {
  acme::Pool handlers{2}, lookups{2};
};

static void on_message(void *context) {
  Server *server = static_cast<Server *>(context);
  server->handlers.submit([server] {
    server->EITHER(handlers, lookups).submit([] {}).wait();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on '{{.*}}handlers' (2 threads) waits {{.*}} [pool-nested-wait]
  });
}

extern "C" void bus_listen(void (*handler)(void *), void *context);

int main() {
  Server server;
  bus_listen(on_message, &server);
}
