// RUN: %check_pooltidy %s
// RUN: %finishes %s

#include "Inputs/pool.h"
#include "Inputs/scenarios.h"
#include <algorithm>
#include <map>
#include <optional>
#include <pooltidy/annotations.h>
#include <random>
#include <sstream>
#include <string>
#include <utility>

/// Handles requests 1, 0, 1, 0 in that order on one thread.
template <class Handler> void serve(Handler handle) {
  Pool pool(1);
  for (int i = 1; i <= at_run_time(4); ++i)
    pool.post([handle, request = at_run_time(i % 2)] { handle(request); });
}

/// Sets a variable until the end of the scope.
class Scoped {
public:
  Scoped(int &variable, int value) : variable_(variable), saved_(variable) {
    variable = value;
  }
  ~Scoped() { variable_ = saved_; }

private:
  int &variable_;
  int saved_;
};

void set_only_sometimes() {
  static thread_local int user = 0;
  serve([](int request) {
    if (request)
      user = request;
    // CHECK: :[[@LINE-1]]:{{.*}} warning: thread-local 'user' keeps this task's value, and a later task on 'pool' can read it{{.*}} [pool-thread-local-leak]
    require(user == request);
    // CHECK: :[[@LINE-1]]:{{.*}} note: a later task reads 'user' before writing it
  });
}

void written_before_every_read() {
  static thread_local int user = 0;
  serve([](int request) {
    user = request;
    require(user == request);
  });
}

void read_by_another_kind_of_task() {
  static thread_local int tenant = 0;
  Pool pool(1);
  pool.post([id = at_run_time(7)] { tenant = id; });
  // CHECK: :[[@LINE-1]]:{{.*}} warning: thread-local 'tenant' keeps{{.*}} [pool-thread-local-leak]
  pool.post([] { require(tenant == 0); });
  // CHECK: :[[@LINE-1]]:{{.*}} note: later task submitted here
}

void reader_is_on_another_pool() {
  static thread_local int tenant = 0;
  Pool writers(1), readers(1);
  writers.submit([id = at_run_time(7)] { tenant = id; }).get();
  readers.post([] { require(tenant == 0); });
}

void early_return_skips_the_reset() {
  static thread_local int role = 0;
  serve([](int request) {
    require(role == 0);
    role = request;
    // CHECK: :[[@LINE-1]]:{{.*}} warning: thread-local 'role' keeps{{.*}} [pool-thread-local-leak]
    if (at_run_time(1))
      return;
    role = 0;
  });
}

void validate(int request) {
  if (request)
    throw request;
}

void exception_skips_the_reset() {
  static thread_local int role = 0;
  serve([](int request) {
    require(role == 0);
    try {
      role = request + 1;
      // CHECK: :[[@LINE-1]]:{{.*}} warning: thread-local 'role' keeps{{.*}} [pool-thread-local-leak]
      validate(request);
      role = 0;
    } catch (int) {
    }
  });
}

// The guard also reads the old value, only to save it.
void restored_on_every_exit() {
  static thread_local int role = 0;
  serve([](int request) {
    require(role == 0);
    try {
      Scoped as(role, request + 1);
      validate(request);
    } catch (int) {
    }
  });
}

void saving_is_not_a_use() {
  static thread_local int role = 0;
  Pool pool(1);
  pool.post([id = at_run_time(7)] { role = id; });
  pool.post([] {
    Scoped as(role, 1);
    require(role == 1);
  });
}

void initialised_from_one_task() {
  serve([](int request) {
    thread_local int key = request;
    // CHECK: :[[@LINE-1]]:{{.*}} warning: thread-local 'key' is initialised from one task's data{{.*}} [pool-thread-local-leak]
    require(key == request);
  });
}

void overwritten_inside_a_helping_wait() {
  static thread_local int job = 0;
  Pool pool(1);
  auto parent = pool.submit([&] {
    job = 1;
    auto part = pool.submit([] { job = 2; });
    pool.help_until(part);
    // CHECK: :[[@LINE-1]]:{{.*}} warning: this wait can run another task, which overwrites thread-local 'job'{{.*}} [pool-thread-local-leak]
    require(job == 1);
  });
  parent.get();
}

void restored_inside_a_helping_wait() {
  static thread_local int job = 0;
  Pool pool(1);
  auto parent = pool.submit([&] {
    Scoped outer(job, 1);
    auto part = pool.submit([] { Scoped inner(job, 2); });
    pool.help_until(part);
    require(job == 1);
  });
  parent.get();
}

void cleared_by_the_pool() {
  static thread_local int user = 0;
  Pool pool(1);
  auto post = [&](std::function<void()> job) {
    pool.post([job] {
      job();
      user = 0;
    });
  };
  post([id = at_run_time(7)] { user = id; });
  post([] { require(user == 0); });
}

void fresh_thread_for_each_task() {
  static thread_local int user = 0;
  std::thread([id = at_run_time(7)] { user = id; }).join();
  std::thread([] { require(user == 0); }).join();
}

void scratch_space_never_cleared() {
  serve([](int request) {
    thread_local std::string line;
    line += std::to_string(request);
    // CHECK: :[[@LINE-1]]:{{.*}} warning: thread-local 'line' keeps{{.*}} [pool-thread-local-leak]
    require(line == std::to_string(request));
  });
}

void scratch_space_cleared_before_use() {
  serve([](int request) {
    thread_local std::string line;
    line.clear();
    line += std::to_string(request);
    require(line == std::to_string(request));
  });
}

void random_generator() {
  serve([](int) {
    thread_local std::minstd_rand random(1);
    require(random() != 0);
  });
}

void keyed_cache() {
  serve([](int request) {
    thread_local std::map<int, int> squares;
    if (!squares.count(request))
      squares[request] = request * request;
    require(squares[request] == request * request);
  });
}

void counter() {
  static thread_local int handled = 0;
  serve([](int) { require(++handled <= 4); });
}

void worker_id() {
  static std::atomic<int> workers{0};
  serve([](int) {
    thread_local int id = ++workers;
    require(id == 1);
  });
}

void declared_per_thread() {
  POOLTIDY_PER_THREAD static thread_local int last_shard = 0;
  serve([](int request) {
    if (request)
      last_shard = request;
    require(last_shard == 1);
  });
}

void stream_emptied_after_use() {
  serve([](int request) {
    thread_local std::ostringstream line;
    line << request;
    require(line.str().size() == 1);
    line.str("");
    line.clear();
  });
}

void list_handed_over_after_use() {
  serve([](int request) {
    thread_local std::vector<int> warnings;
    warnings.push_back(request);
    require(std::exchange(warnings, {}).size() == 1);
  });
}

void batch_flushed_when_full() {
  serve([](int request) {
    thread_local std::vector<int> samples;
    samples.push_back(request);
    if (samples.size() >= 3) {
      require(samples.front() == 1);
      samples.clear();
    }
  });
}

void optional_read_with_a_default() {
  serve([](int request) {
    thread_local std::optional<int> tenant;
    if (request)
      tenant = request;
    // CHECK: :[[@LINE-1]]:{{.*}} warning: thread-local 'tenant' keeps {{.*}} [pool-thread-local-leak]
    require(tenant.value_or(0) == request);
  });
}

void open_file(int file, bool exists) {
  thread_local std::vector<int> open;
  if (std::find(open.begin(), open.end(), file) != open.end())
    return require(false);
  open.push_back(file);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: thread-local 'open' keeps {{.*}} [pool-thread-local-leak]
  if (exists)
    open.pop_back();
}

void only_another_task_pops_what_it_pushed() {
  Pool pool(1);
  pool.post([] { open_file(1, false); });
  pool.post([] { open_file(1, true); });
}

int main() {
  GOES_WRONG(set_only_sometimes);
  FINISHES(written_before_every_read);
  GOES_WRONG(read_by_another_kind_of_task);
  FINISHES(reader_is_on_another_pool);
  GOES_WRONG(early_return_skips_the_reset);
  GOES_WRONG(exception_skips_the_reset);
  FINISHES(restored_on_every_exit);
  FINISHES(saving_is_not_a_use);
  GOES_WRONG(initialised_from_one_task);
  GOES_WRONG(overwritten_inside_a_helping_wait);
  FINISHES(restored_inside_a_helping_wait);
  FINISHES(cleared_by_the_pool);
  FINISHES(fresh_thread_for_each_task);
  GOES_WRONG(scratch_space_never_cleared);
  FINISHES(scratch_space_cleared_before_use);
  FINISHES(random_generator);
  FINISHES(keyed_cache);
  FINISHES(counter);
  FINISHES(worker_id);
  FINISHES(declared_per_thread);
  FINISHES(stream_emptied_after_use);
  FINISHES(list_handed_over_after_use);
  FINISHES(batch_flushed_when_full);
  GOES_WRONG(optional_read_with_a_default);
  GOES_WRONG(only_another_task_pops_what_it_pushed);
  return verdict();
}
