// RUN: %check_pooltidy %s
// RUN: %finishes %s

#include "Inputs/pool.h"
#include "Inputs/scenarios.h"
#include <atomic>
#include <cstdio>
#include <pooltidy/annotations.h>

void heartbeat() {
  std::fflush(stdout);
  work();
}

void loops_take_every_thread() {
  std::atomic<bool> stop{false};
  Pool pool(2);
  for (int i = 0; i < 2; ++i)
    pool.post([&] {
      while (!stop) heartbeat();
      // CHECK: :[[@LINE-1]]:{{.*}} warning: tasks that run until shutdown can take every thread of 'pool' (2 threads){{.*}} [pool-long-task]
      // CHECK: :[[@LINE-3]]:{{.*}} note: long-running task submitted here
    });
  auto other = pool.submit(work);
  // CHECK: :[[@LINE-1]]:{{.*}} note: this task may never get a thread
  require(other.wait_for(std::chrono::seconds(2)) == std::future_status::ready);
  stop = true;
}

void flush_or_throw() {
  if (std::fflush(stdout) != 0) throw std::runtime_error("cannot flush");
}

void periodic_work_can_fail() {
  std::atomic<bool> stop{false};
  Pool pool(1);
  pool.post([&] {
    while (!stop) {
      // CHECK: :[[@LINE-1]]:{{.*}} warning: tasks that run until shutdown {{.*}} [pool-long-task]
      flush_or_throw();
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
  });
  auto other = pool.submit(work);
  require(other.wait_for(std::chrono::seconds(1)) == std::future_status::ready);
  stop = true;
}

void loop_is_stopped_only_after_the_other_work() {
  std::atomic<bool> stop{false};
  Pool pool(1);
  pool.post([&] {
    while (!stop) work();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}every thread of 'pool' (1 thread){{.*}} [pool-long-task]
  });
  pool.submit(work).get();
  stop = true;
}

void flag_is_never_set() {
  static std::atomic<bool> stop{false};
  Pool pool(1);
  pool.post([] {
    while (!stop) work();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}every thread of 'pool' (1 thread){{.*}} [pool-long-task]
  });
  pool.submit(work).get();
}

void a_worker_is_left_over() {
  std::atomic<bool> stop{false};
  Pool pool(3);
  for (int i = 0; i < 2; ++i)
    pool.post([&] {
      while (!stop) heartbeat();
    });
  pool.submit(work).get();
  stop = true;
}

void no_other_work() {
  std::atomic<bool> stop{false};
  Pool pool(2);
  for (int i = 0; i < 2; ++i)
    pool.post([&] {
      while (!stop) heartbeat();
    });
  work();
  stop = true;
}

void loops_that_run_out() {
  Pool pool(2);
  for (int i = 0; i < 2; ++i)
    pool.post([] {
      for (int round = 0; round < 3; ++round) work();
    });
  pool.submit(work).get();
}

void endless_loop() {
  Pool pool(1);
  pool.post([] {
    for (;;) work();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}every thread of 'pool' (1 thread){{.*}} [pool-long-task]
  });
  pool.submit(work).get();
}

void watch(Pool &pool, std::atomic<bool> &stop) {
  work();
  if (!stop)
    pool.post([&] { watch(pool, stop); });
}

void task_submits_itself_again() {
  std::atomic<bool> stop{false};
  Pool pool(1);
  pool.post([&] { watch(pool, stop); });
  pool.submit(work).get();
  stop = true;
}

// Nothing in the code shows that this call takes long.
void listen_for_an_hour() { std::this_thread::sleep_for(std::chrono::hours(1)); }

void declared_on_a_lambda() {
  Pool pool(1);
  pool.post([]() POOLTIDY_LONG_RUNNING { listen_for_an_hour(); });
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}every thread of 'pool' (1 thread){{.*}} [pool-long-task]
  pool.submit(work).get();
}

POOLTIDY_LONG_RUNNING void serve() { listen_for_an_hour(); }

void declared_on_a_function() {
  Pool pool(1);
  pool.post([] { serve(); });
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}every thread of 'pool' (1 thread){{.*}} [pool-long-task]
  pool.submit(work).get();
}

void declared_with_a_worker_left_over() {
  Pool pool(2);
  pool.post([]() POOLTIDY_LONG_RUNNING { work(); });
  pool.submit(work).get();
}

void walk_can_be_interrupted() {
  struct Block { Block *next; } chain[50]{};
  for (int i = 0; i < 49; ++i)
    chain[i].next = &chain[i + 1];
  std::atomic<bool> interrupted{false};
  Pool pool(1);
  pool.post([&] {
    for (Block *at = chain; !interrupted && at->next; at = at->next)
      std::fflush(stdout);
  });
  pool.submit(work).get();
  interrupted = true;
}

int main() {
  GOES_WRONG(loops_take_every_thread);
  GOES_WRONG(periodic_work_can_fail);
  HANGS(loop_is_stopped_only_after_the_other_work);
  HANGS(flag_is_never_set);
  FINISHES(a_worker_is_left_over);
  FINISHES(no_other_work);
  FINISHES(loops_that_run_out);
  HANGS(endless_loop);
  FINISHES(task_submits_itself_again);
  HANGS(declared_on_a_lambda);
  HANGS(declared_on_a_function);
  FINISHES(declared_with_a_worker_left_over);
  FINISHES(walk_can_be_interrupted);
  return verdict();
}
