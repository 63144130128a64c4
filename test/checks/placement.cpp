// A finding stands on the user's own line, however the task gets there.
// RUN: %check_pooltidy %s --config %S/Inputs/acme.yaml
#include "Inputs/acme.h"

template <class Task> int run_on(acme::Pool &pool, Task task) {
  pool.submit(task).wait();
  return 1;
}

acme::Pool background(1);

int rate() {
  static const int once = run_on(background, [] {});
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'background' {{.*}} [pool-nested-wait]
  return once;
}

int price() { return 2 * rate(); }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: calls 'rate'

// It takes a callable, but the pool and the fault are its own.
template <class Progress> void compress(Progress progress) {
  acme::Pool own(1);
  own.submit([&] {
    own.submit([] {}).wait();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'own' {{.*}} [pool-nested-wait]
    // CHECK: :[[@LINE-4]]:{{[0-9]+}}: note: 'own' has 1 thread
  });
  progress();
}

int main() {
  background.submit([] { price(); });
  compress([] {});
}
