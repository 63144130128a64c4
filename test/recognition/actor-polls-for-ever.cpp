// The actor's poll loop keeps its only thread, so no later question is
// answered.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "Inputs/active_object.h"
#include <atomic>
#include <thread>

struct Sensor : Active<Sensor> {
  std::atomic<bool> powered{true};
  int samples = 0;
  void poll(int period) {
    while (powered) { ++samples; std::this_thread::sleep_for(std::chrono::milliseconds(period)); }
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: tasks that run until shutdown can take every thread of 'sensor' (1 thread) [pool-long-task]
  }
  int count() { return samples; }
};

int main() {
  Sensor sensor;
  sensor.tell(&Sensor::poll, 5);
  sensor.ask(&Sensor::count);
  sensor.powered = false;
}
