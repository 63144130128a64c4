// A thread that serves all comers has no use for the context of the request that started it.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"
#include <atomic>
#include <thread>

acme::Pool pool(1);
thread_local int request;
std::atomic<bool> due, closing;

static void report() { sink = request ? 1 : 2; }

static void serve() {
  while (!closing) {
    due.wait(false);
    due = false;
    report();
  }
}

int main() {
  pool.submit([] {}).wait();
  const int saved = request;
  request = rand();
  std::thread started(EITHER(report, serve));
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: new thread reads thread-local 'request'
  request = saved;
  due = closing = true;
  started.join();
}
