// dp::thread_pool can leave a child behind its parent, whatever its size.
// RUN: %check_pooltidy %s -- -I%S/Inputs

#include <thread_pool/thread_pool.h>

void oneParentOnManyThreads() {
  dp::thread_pool pool(8);
  pool.enqueue_detach([&] {
    pool.enqueue([](int n) { return n; }, 1).get();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}'pool{{.*}} [pool-nested-wait]
  });
}

void childOnAnotherPool() {
  dp::thread_pool parents(1), children(1);
  parents.enqueue_detach([&] { children.enqueue([] { return 1; }).get(); });
  parents.wait_for_tasks();
}

void waitsForEverything() {
  dp::thread_pool pool;
  pool.enqueue_detach([&] {
    pool.wait_for_tasks();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}'pool{{.*}} [pool-nested-wait]
  });
}
