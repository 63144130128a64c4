// A call that is not entered may write a thread's id. Left unknown, it would let a task seem to run
// the main thread's work in place, and so to wait for its own pool.
// RUN: %finds_fault
// RUN: %clears_twin
// It is followed at once, since a large program has no time to doubt a finding.
// RUN: %pooltidy dump --calls %options %s -- %flags | grep '^3 .0. *Owner::adopt'
#include "twin.h"
#include <thread>

static acme::Pool pool(1);

struct Owner {
  void adopt() {
    COSTLY
    id = std::this_thread::get_id();
  }
  bool isCaller() const { return id == std::this_thread::get_id(); }
  std::thread::id id = std::this_thread::get_id();
};

int main() {
  Owner owner;
  owner.adopt();
  pool.submit([&] {
    if (EITHER(!owner.isCaller(), owner.isCaller()))
      pool.submit([] {}).wait();
    // CHECK: warning: {{.*}}'pool'{{.*}} [pool-nested-wait]
  }).wait();
}
