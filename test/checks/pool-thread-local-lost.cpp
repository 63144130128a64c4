// RUN: %check_pooltidy %s
// RUN: %finishes %s

#include "Inputs/pool.h"
#include "Inputs/scenarios.h"
#include <pooltidy/annotations.h>
#include <random>

void set_by_the_submitter() {
  static thread_local int trace = 0;
  Pool pool(1);
  trace = at_run_time(7);
  pool.post([] {
    // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'pool' reads thread-local 'trace', which is set only on the submitting thread{{.*}} [pool-thread-local-lost]
    // CHECK: :[[@LINE-3]]:{{.*}} note: 'trace' is set here
    require(trace == 7);
    // CHECK: :[[@LINE-1]]:{{.*}} note: 'trace' is read here, on another thread
    // CHECK-NEXT: note: capture the value when submitting
  });
}

void passed_by_value() {
  static thread_local int trace = 0;
  Pool pool(1);
  trace = at_run_time(7);
  pool.post([id = trace] { require(id == 7); });
}

void installed_by_the_user() {
  static thread_local int trace = 0;
  Pool pool(1);
  trace = at_run_time(7);
  pool.post([id = trace] {
    trace = id;
    require(trace == 7);
  });
}

thread_local int locale = 0;

/// An executor that carries the submitter's locale into each task.
struct Localised {
  void post(std::function<void()> job) {
    pool.post([job, theirs = locale] {
      locale = theirs;
      job();
    });
  }
  Pool pool{1};
};

void installed_by_the_executor() {
  Localised executor;
  locale = at_run_time(7);
  executor.post([] { require(locale == 7); });
}

void captured_on_the_worker() {
  static thread_local int trace = 0;
  Pool pool(1);
  trace = at_run_time(7);
  pool.post([] {
    // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'pool' reads thread-local 'trace'{{.*}} [pool-thread-local-lost]
    const int id = trace;
    require(id == 7);
  });
}

void set_by_a_task_on_another_pool() {
  static thread_local int transaction = 0;
  Pool storage(1), requests(1);
  requests.post([&] {
    transaction = at_run_time(7);
    storage.submit([] { require(transaction == 7); }).get();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'storage' reads thread-local 'transaction'{{.*}} [pool-thread-local-lost]
    transaction = 0;
  });
}

void never_set_by_the_submitter() {
  static thread_local int trace = 0;
  Pool pool(1);
  pool.post([] { require(trace == 0); });
}

void reset_before_submitting() {
  static thread_local int trace = 0;
  Pool pool(1);
  trace = at_run_time(7);
  trace = 0;
  pool.post([] { require(trace == 0); });
}

thread_local std::minstd_rand engine(1);

void random_generator() {
  Pool pool(1);
  require(engine() != 0);
  pool.post([] { require(engine() != 0); });
}

void counter() {
  static thread_local int calls = 0;
  Pool pool(1);
  ++calls;
  pool.post([] { require(++calls == 1); });
}

void declared_per_thread() {
  POOLTIDY_PER_THREAD static thread_local int is_main = 0;
  Pool pool(1);
  is_main = 1;
  pool.post([] { require(!is_main); });
}

void task_makes_its_own_if_there_is_none() {
  static thread_local int *scope = nullptr;
  int outer = 1;
  scope = &outer;
  Pool pool(1);
  pool.post([] {
    int own = 2, *before = scope;
    if (!scope)
      scope = &own;
    else
      ++*scope;
    require(*scope);
    scope = before;
  });
  scope = nullptr;
}

void one_switch_sets_it_on_both_threads() {
  static thread_local int profile = 0;
  const bool tracing = at_run_time(1);
  if (tracing)
    profile = 1;
  Pool pool(1);
  pool.post([tracing] {
    if (tracing)
      profile = 2;
    if (profile)
      require(profile == 2);
    if (tracing)
      profile = 0;
  });
  profile = 0;
}

int main() {
  GOES_WRONG(set_by_the_submitter);
  FINISHES(passed_by_value);
  FINISHES(installed_by_the_user);
  FINISHES(installed_by_the_executor);
  GOES_WRONG(captured_on_the_worker);
  GOES_WRONG(set_by_a_task_on_another_pool);
  FINISHES(never_set_by_the_submitter);
  FINISHES(reset_before_submitting);
  FINISHES(random_generator);
  FINISHES(counter);
  FINISHES(declared_per_thread);
  FINISHES(task_makes_its_own_if_there_is_none);
  FINISHES(one_switch_sets_it_on_both_threads);
  return verdict();
}
