// A heartbeat and a reaper hold both workers until shutdown.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "Inputs/runnable.h"
#include "Inputs/signals.h"
#include <atomic>

static std::atomic<bool> g_running{true};
struct Heartbeat : Runnable {
  void run() override { while (g_running) nap(5); }
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: tasks that run until shutdown can take every thread of 'service' (2 threads) [pool-long-task]
};
struct Reaper : Runnable {
  void run() override { for (;;) { if (!g_running.load()) break; nap(5); } }
};
struct Request : Runnable {
  Notification &answered;
  explicit Request(Notification &n) : answered(n) {}
  void run() override { answered.notify(); }
};
int main() {
  Notification answered;
  ExecutorService service;
  service.init(2);
  service.execute(new Heartbeat);
  service.execute(new Reaper);
  service.execute(new Request(answered));
  answered.await();
  g_running = false;
  service.shutdown();
}
