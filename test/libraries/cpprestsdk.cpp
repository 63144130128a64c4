// Every pplx task shares one hidden pool of 40 threads.
// RUN: %check_pooltidy %s -- -I%S/Inputs

#include <pplx.h>

static pplx::task<int> fetch() {
  return pplx::create_task([] { return 1; });
}

void fortyParents() {
  for (int i = 0; i < 40; ++i)
    pplx::create_task([] {
      return fetch().get();
      // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}'pplx_threadpool{{.*}} [pool-nested-wait]
    }).then([](int n) { return n; });
}

void continuationsWait(int requests) {
  for (int i = 0; i < requests; ++i)
    fetch().then([](int) {
      std::vector<pplx::task<int>> parts{fetch(), fetch()};
      pplx::when_all(parts.begin(), parts.end()).wait();
      // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}'pplx_threadpool{{.*}} [pool-nested-wait]
      return 0;
    });
}

void waitsForAnEvent(int requests) {
  for (int i = 0; i < requests; ++i)
    pplx::create_task([] {
      pplx::task_completion_event<int> done;
      pplx::create_task([done] { return int(done.set(1)); });
      return pplx::create_task(done).get();
      // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}'pplx_threadpool{{.*}} [pool-nested-wait]
    });
}

void continuationsChain(int requests) {
  for (int i = 0; i < requests; ++i)
    fetch().then([](int) { return fetch(); }).then([](pplx::task<int> done) {
      return done.get();
    });
}

void childOnAnotherScheduler(int requests, pplx::scheduler_interface &other) {
  for (int i = 0; i < requests; ++i)
    pplx::create_task(
        [&] { return pplx::create_task([] { return 1; }, other).get(); });
}
