// A destructor clears its pointer to a pool only when no task can see that.
// RUN: %finds_fault
// RUN: %clears_twin 2>&1 | FileCheck %s --check-prefix=SOUND
// SOUND: 0 of 0 waits checked
#include "twin.h"
#include "../recognition/Inputs/monitor_pool.h"
#include <future>
#include <memory>

struct Service {
  std::unique_ptr<MonitorPool> made;
  acme::Pool listener{1};

  ~Service() { made.reset(); }
  MonitorPool &pool() {
    if (!made)
      made.reset(new MonitorPool({.threads = 1}));
    return *made;
  }
};

int main() {
  Service service;
  service.pool();
  service.listener.submit([&] {
    service.pool().defer([&] {
      auto done = std::make_shared<std::promise<void>>();
      service.pool().defer([done] { done->set_value(); });
      EITHER(done->get_future().get(), );
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'made' (1 thread) waits for a task queued on the same pool
    });
  });
}
