// sync_wait on a worker of stdexec's static_thread_pool hangs at any size.
// RUN: %check_pooltidy %s -- -I%S/Inputs

#include <stdexec.h>

using namespace stdexec;

void waitsOnAWorker() {
  exec::static_thread_pool pool(4);
  auto workers = pool.get_scheduler();
  sync_wait(schedule(workers) | then([&] {
              sync_wait(then(schedule(workers), [] {}));
              // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}'pool{{.*}} [pool-nested-wait]
            }));
}

void waitsForSeveral() {
  exec::static_thread_pool pool(4), other(1);
  auto parent = [&] {
    auto here = starts_on(pool.get_scheduler(), just() | then([] {}));
    auto there = schedule(other.get_scheduler());
    sync_wait(when_all(here, there));
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}'pool{{.*}} [pool-nested-wait]
  };
  sync_wait(schedule(pool.get_scheduler()) | then(parent));
}

void chains() {
  exec::static_thread_pool pool(1);
  auto workers = pool.get_scheduler();
  sync_wait(schedule(workers) |
            let_value([&] { return schedule(workers) | then([] {}); }));
}

void waitsForAnotherPool() {
  exec::static_thread_pool pool(1), other(1);
  sync_wait(schedule(pool.get_scheduler()) |
            then([&] { sync_wait(schedule(other.get_scheduler())); }));
}

void waitsForInlineWork() {
  exec::static_thread_pool pool(1);
  sync_wait(schedule(pool.get_scheduler()) |
            then([] { sync_wait(just() | then([] {})); }));
}

void neverStarted() {
  exec::static_thread_pool pool(1);
  auto workers = pool.get_scheduler();
  auto unused = schedule(workers) | then([&] { sync_wait(schedule(workers)); });
}
