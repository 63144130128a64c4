// RUN: %check_pooltidy %s
// RUN: %finishes %s -ltbb

#include "Inputs/pool.h"
#include "Inputs/scenarios.h"
#include <atomic>
#include <latch>
#include <optional>
#include <pthread.h>
#include <shared_mutex>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

using namespace std::chrono_literals;

void waiter_outside_the_pool() {
  std::mutex state;
  Pool pool(4);
  std::lock_guard lock(state);
  auto saved = pool.submit([&] { std::lock_guard inner(state); });
  saved.get();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'state' is held while waiting for a task on 'pool' that needs it [pool-lock-across-wait]
  // CHECK-NEXT: :[[@LINE-4]]:{{.*}} note: 'state' is locked here
  // CHECK: :[[@LINE-4]]:{{.*}} note: awaited task submitted here
  // CHECK-NEXT: :[[@LINE-5]]:{{.*}} note: the task asks for 'state' here
  // CHECK: note: release 'state' before the wait
}

void unlocked_before_the_wait() {
  std::mutex state;
  Pool pool(4);
  std::unique_lock lock(state);
  auto saved = pool.submit([&] { std::lock_guard inner(state); });
  lock.unlock();
  saved.get();
  lock.lock();
}

void locked_only_when_it_does_not_wait() {
  std::mutex state;
  Pool pool(4);
  const bool synchronous = at_run_time(1);
  std::unique_lock lock(state, std::defer_lock);
  if (!synchronous)
    lock.lock();
  auto saved = pool.submit([&] { std::lock_guard inner(state); });
  if (synchronous)
    saved.get();
}

void lock_moved_to_a_callee_that_drops_it() {
  std::mutex state;
  Pool pool(4);
  const auto finish = [](std::unique_lock<std::mutex>) {};
  std::unique_lock lock(state);
  auto saved = pool.submit([&] { std::lock_guard inner(state); });
  finish(std::move(lock));
  saved.get();
}

void waiter_on_another_pool() {
  std::mutex index, journal;
  Pool disk(2), requests(2);
  requests.post([&] {
    std::scoped_lock lock(index, journal);
    disk.submit([&] { std::lock_guard inner(journal); }).get();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: 'journal' is held while waiting for a task on 'disk' that needs it [pool-lock-across-wait]
  });
}

void needed_by_a_grandchild() {
  std::mutex state;
  Pool disk(2), encoders(2);
  std::lock_guard lock(state);
  auto encoded = encoders.submit(
      [&] { disk.submit([&] { std::lock_guard inner(state); }).get(); });
  encoded.get();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'state' is held {{.*}} [pool-lock-across-wait]
}

class Catalog {
public:
  explicit Catalog(Pool &pool) : pool_(pool) {}

  int size() const {
    std::lock_guard lock(mutex_);
    return size_;
  }

  void reload() {
    std::lock_guard lock(mutex_);
    pool_.submit([this] { require(size() >= 0); }).get();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: '{{.*}}mutex_' is held {{.*}} [pool-lock-across-wait]
  }

  void copy_from(const Catalog &other) {
    std::lock_guard lock(mutex_);
    pool_.submit([&] { size_ = other.size(); }).get();
  }

private:
  Pool &pool_;
  mutable std::mutex mutex_;
  int size_ = 0;
};

void needed_by_a_getter() {
  Pool pool(2);
  Catalog catalog(pool);
  catalog.reload();
}

void mutexes_of_different_objects() {
  Pool pool(2);
  Catalog live(pool), staged(pool);
  live.copy_from(staged);
}

void mutexes_of_different_shards() {
  Pool pool(2);
  std::vector<std::unique_ptr<Catalog>> shards;
  for (int i = 0; i < at_run_time(3); ++i)
    shards.push_back(std::make_unique<Catalog>(pool));
  for (int i = 1; i < at_run_time(3); ++i)
    shards[i]->copy_from(*shards[i - 1]);
}

void recursive_mutex_on_another_thread() {
  std::recursive_mutex state;
  Pool pool(2);
  std::lock_guard lock(state);
  pool.submit([&] { std::lock_guard inner(state); }).get();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'state' is held {{.*}} [pool-lock-across-wait]
}

void recursive_mutex_released_once_of_twice() {
  std::recursive_mutex state;
  Pool pool(2);
  std::lock_guard outer(state);
  std::unique_lock lock(state);
  auto saved = pool.submit([&] { std::lock_guard inner(state); });
  lock.unlock();
  saved.get();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'state' is held {{.*}} [pool-lock-across-wait]
}

void reader_waits_for_a_writer() {
  std::shared_mutex table;
  Pool pool(2);
  std::shared_lock lock(table);
  pool.submit([&] { std::unique_lock inner(table); }).get();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'table' is held {{.*}} [pool-lock-across-wait]
}

void writer_waits_for_a_reader() {
  std::shared_mutex table;
  Pool pool(2);
  std::unique_lock lock(table);
  pool.submit([&] { std::shared_lock inner(table); }).get();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'table' is held {{.*}} [pool-lock-across-wait]
}

void reader_waits_for_a_reader() {
  std::shared_mutex table;
  Pool pool(2);
  std::shared_lock lock(table);
  pool.submit([&] { std::shared_lock inner(table); }).get();
}

void posix_mutex() {
  static pthread_mutex_t state = PTHREAD_MUTEX_INITIALIZER;
  std::latch done(1);
  Pool pool(2);
  pthread_mutex_lock(&state);
  pool.post([&] {
    pthread_mutex_lock(&state);
    pthread_mutex_unlock(&state);
    done.count_down();
  });
  done.wait();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'state' is held {{.*}} [pool-lock-across-wait]
  pthread_mutex_unlock(&state);
}

void signalled_before_the_task_locks() {
  std::mutex state;
  std::latch started(1);
  Pool pool(2);
  std::lock_guard lock(state);
  pool.post([&] {
    started.count_down();
    std::lock_guard inner(state);
  });
  started.wait();
}

void condition_wait_releases_it() {
  std::mutex state;
  std::condition_variable changed;
  bool done = false;
  Pool pool(2);
  std::unique_lock lock(state);
  pool.post([&] {
    std::lock_guard inner(state);
    done = true;
    changed.notify_one();
  });
  changed.wait(lock, [&] { return done; });
}

void timed_condition_wait_releases_it() {
  std::mutex state;
  std::condition_variable changed;
  bool done = false;
  Pool pool(2);
  std::unique_lock lock(state);
  pool.post([&] {
    std::lock_guard inner(state);
    done = true;
    changed.notify_one();
  });
  while (!done)
    changed.wait_for(lock, 10ms);
}

void condition_wait_releases_only_its_own() {
  std::mutex config, progress;
  std::condition_variable changed;
  bool done = false;
  Pool pool(2);
  std::lock_guard outer(config);
  pool.post([&] {
    std::lock_guard reading(config);
    std::lock_guard inner(progress);
    done = true;
    changed.notify_one();
  });
  std::unique_lock lock(progress);
  changed.wait(lock, [&] { return done; });
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'config' is held {{.*}} [pool-lock-across-wait]
}

void timed_wait_gives_up() {
  std::mutex state;
  Pool pool(2);
  std::lock_guard lock(state);
  pool.submit([&] { std::lock_guard inner(state); }).wait_for(10ms);
}

void timed_wait_is_retried() {
  std::mutex state;
  Pool pool(2);
  std::lock_guard lock(state);
  auto saved = pool.submit([&] { std::lock_guard inner(state); });
  while (saved.wait_for(10ms) != std::future_status::ready) {
    // CHECK: :[[@LINE-1]]:{{.*}} warning: 'state' is held {{.*}} [pool-lock-across-wait]
  }
}

void task_only_tries() {
  std::timed_mutex state;
  Pool pool(2);
  std::lock_guard lock(state);
  auto saved = pool.submit([&] {
    if (state.try_lock())
      state.unlock();
    std::unique_lock at_once(state, std::try_to_lock);
    std::unique_lock soon(state, 10ms);
  });
  saved.get();
}

void holder_got_it_by_trying() {
  std::mutex state;
  Pool pool(2);
  std::unique_lock lock(state, std::try_to_lock);
  if (!lock)
    return;
  pool.submit([&] { std::lock_guard inner(state); }).get();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'state' is held {{.*}} [pool-lock-across-wait]
}

void task_is_told_that_it_is_locked() {
  std::mutex state;
  const auto flush = [&](bool locked) {
    std::unique_lock lock(state, std::defer_lock);
    if (!locked)
      lock.lock();
  };
  Pool pool(2);
  std::lock_guard lock(state);
  pool.submit([&] { flush(true); }).get();
}

void result_is_already_there() {
  std::mutex state;
  Pool pool(2);
  auto saved = pool.submit([&] { std::lock_guard inner(state); });
  saved.wait();
  std::lock_guard lock(state);
  saved.get();
}

void unlock_guard_around_the_wait() {
  struct Unlocked {
    explicit Unlocked(std::mutex &mutex) : mutex(mutex) { mutex.unlock(); }
    ~Unlocked() { mutex.lock(); }
    std::mutex &mutex;
  };
  std::mutex state;
  Pool pool(2);
  std::lock_guard lock(state);
  auto saved = pool.submit([&] { std::lock_guard inner(state); });
  Unlocked meanwhile(state);
  saved.get();
}

void adopted_lock_ends_with_its_scope() {
  std::mutex from, to;
  Pool pool(2);
  {
    std::lock(from, to);
    std::lock_guard first(from, std::adopt_lock), second(to, std::adopt_lock);
  }
  pool.submit([&] { std::scoped_lock inner(from, to); }).get();
}

void futures_swapped_out_under_the_lock() {
  std::mutex state;
  std::vector<std::future<void>> pending, taken;
  Pool pool(2);
  for (int i = 0; i < 4; ++i) {
    std::lock_guard lock(state);
    pending.push_back(pool.submit([&] { std::lock_guard inner(state); }));
  }
  {
    std::lock_guard lock(state);
    taken.swap(pending);
  }
  for (auto &each : taken)
    each.get();
}

void futures_drained_under_the_lock() {
  std::mutex state;
  std::vector<std::future<void>> pending;
  Pool pool(2);
  for (int i = 0; i < 4; ++i)
    pending.push_back(pool.submit([&] {
      work();
      std::lock_guard inner(state);
    }));
  std::lock_guard lock(state);
  for (auto &each : pending)
    each.get();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'state' is held {{.*}} [pool-lock-across-wait]
}

void only_ready_futures_are_collected() {
  std::mutex state;
  Pool pool(2);
  auto saved = pool.submit([&] { std::lock_guard inner(state); });
  std::lock_guard lock(state);
  if (saved.wait_for(0s) == std::future_status::ready)
    saved.get();
}

void lock_is_taken_anew_in_each_round() {
  std::mutex state;
  Pool pool(2);
  std::unique_lock lock(state);
  for (int i = 0; i < at_run_time(3); ++i) {
    lock.unlock();
    pool.submit([&] { std::lock_guard inner(state); }).get();
    lock.lock();
  }
}

void optional_guard_is_reset() {
  std::mutex state;
  Pool pool(2);
  std::optional<std::lock_guard<std::mutex>> lock(std::in_place, state);
  auto saved = pool.submit([&] { std::lock_guard inner(state); });
  lock.reset();
  saved.get();
}

void lock_assigned_an_empty_one() {
  std::mutex state;
  Pool pool(2);
  std::unique_lock lock(state);
  auto saved = pool.submit([&] { std::lock_guard inner(state); });
  lock = {};
  saved.get();
}

void exception_releases_it_before_the_wait() {
  std::mutex state;
  Pool pool(2);
  std::future<void> saved;
  try {
    std::lock_guard lock(state);
    saved = pool.submit([&] { std::lock_guard inner(state); });
    if (at_run_time(1))
      throw 1;
  } catch (int) {
    saved.get();
  }
}

void each_request_has_its_own_mutex() {
  Pool disk(1), requests(2);
  for (int i = 0; i < 4; ++i)
    requests.post([&] {
      std::mutex own;
      disk.submit([&] { std::lock_guard inner(own); }).get();
      std::lock_guard lock(own);
      disk.submit([] {}).get();
    });
}

void mutexes_in_an_array() {
  std::mutex stripes[4];
  Pool pool(2);
  const int mine = at_run_time(0);
  std::lock_guard lock(stripes[mine]);
  pool.submit([&] { std::lock_guard inner(stripes[mine + 1]); }).get();
}

void task_skips_the_lock_while_flushing() {
  std::mutex state;
  std::atomic<bool> flushing = false;
  Pool pool(2);
  std::lock_guard lock(state);
  flushing = true;
  auto saved = pool.submit([&] {
    if (!flushing)
      std::lock_guard inner(state);
  });
  saved.get();
  flushing = false;
}

void pool_destroyed_under_the_lock() {
  std::mutex state;
  auto pool = std::make_unique<Pool>(2);
  std::lock_guard lock(state);
  pool->post([&] { std::lock_guard inner(state); });
  pool.reset();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'state' is held {{.*}} [pool-lock-across-wait]
}

void pool_moved_out_and_then_destroyed() {
  std::mutex state;
  auto pool = std::make_unique<Pool>(2);
  std::unique_ptr<Pool> stopping;
  {
    std::lock_guard lock(state);
    pool->post([&] { std::lock_guard inner(state); });
    stopping = std::move(pool);
  }
  stopping.reset();
}

void others_fill_the_pool() {
  std::mutex state;
  Pool pool(2);
  std::lock_guard lock(state);
  for (int i = 0; i < 2; ++i)
    pool.post([&] { std::lock_guard inner(state); });
  pool.submit([] {}).get();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'state' is held while waiting for a task on 'pool' (2 threads), whose threads can all be waiting for it [pool-lock-across-wait]
  // CHECK: :[[@LINE-3]]:{{.*}} note: a task that needs 'state' is submitted here
}

void others_leave_a_worker() {
  std::mutex state;
  Pool pool(3);
  std::lock_guard lock(state);
  for (int i = 0; i < 2; ++i)
    pool.post([&] { std::lock_guard inner(state); });
  pool.submit([] {}).get();
}

void others_are_queued_behind() {
  std::mutex state;
  Pool pool(2);
  std::lock_guard lock(state);
  auto first = pool.submit([] {});
  for (int i = 0; i < 8; ++i)
    pool.post([&] { std::lock_guard inner(state); });
  first.get();
}

void others_are_on_another_pool() {
  std::mutex state;
  Pool disk(1), requests(2);
  for (int i = 0; i < 8; ++i)
    requests.post([&] {
      std::lock_guard lock(state);
      disk.submit([] {}).get();
    });
}

void helping_wait_runs_a_sibling() {
  std::mutex cache;
  Pool pool(1);
  const auto fill = [&] {
    work();
    std::lock_guard lock(cache);
    auto part = pool.submit([] {});
    pool.help_until(part);
    // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cache' is held over a wait that can run a task of 'pool' that needs it [pool-lock-across-wait]
  };
  for (int i = 0; i < 2; ++i)
    pool.post(fill);
}

void helping_wait_before_the_lock() {
  std::mutex cache;
  Pool pool(1);
  const auto fill = [&] {
    work();
    auto part = pool.submit([] {});
    pool.help_until(part);
    std::lock_guard lock(cache);
  };
  for (int i = 0; i < 2; ++i)
    pool.post(fill);
}

void helping_wait_reenters_a_recursive_mutex() {
  std::recursive_mutex cache;
  Pool pool(1);
  const auto fill = [&] {
    work();
    std::lock_guard lock(cache);
    auto part = pool.submit([] {});
    pool.help_until(part);
  };
  for (int i = 0; i < 2; ++i)
    pool.post(fill);
}

// A thread of oneTBB runs its newest task first.
void tbb_wait_runs_another_groups_task() {
  std::mutex cache;
  tbb::task_arena arena(1);
  arena.execute([&] {
    tbb::task_group lookups, parts;
    std::unique_lock lock(cache);
    parts.run([] {});
    lookups.run([&] { std::lock_guard inner(cache); });
    parts.wait();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cache' is held over a wait that can run a task of 'arena' that needs it [pool-lock-across-wait]
    // CHECK: note: release 'cache' {{.*}}; or isolate the wait
    lock.unlock();
    lookups.wait();
  });
}

void tbb_wait_is_isolated() {
  std::mutex cache;
  tbb::task_arena arena(1);
  arena.execute([&] {
    tbb::task_group lookups, parts;
    std::unique_lock lock(cache);
    lookups.run([&] { std::lock_guard inner(cache); });
    tbb::this_task_arena::isolate([&] {
      parts.run([] {});
      parts.wait();
    });
    lock.unlock();
    lookups.wait();
  });
}

int main() {
  HANGS(waiter_outside_the_pool);
  FINISHES(unlocked_before_the_wait);
  FINISHES(locked_only_when_it_does_not_wait);
  FINISHES(lock_moved_to_a_callee_that_drops_it);
  HANGS(waiter_on_another_pool);
  HANGS(needed_by_a_grandchild);
  HANGS(needed_by_a_getter);
  FINISHES(mutexes_of_different_objects);
  FINISHES(mutexes_of_different_shards);
  HANGS(recursive_mutex_on_another_thread);
  HANGS(recursive_mutex_released_once_of_twice);
  HANGS(reader_waits_for_a_writer);
  HANGS(writer_waits_for_a_reader);
  FINISHES(reader_waits_for_a_reader);
  HANGS(posix_mutex);
  FINISHES(signalled_before_the_task_locks);
  FINISHES(condition_wait_releases_it);
  FINISHES(timed_condition_wait_releases_it);
  HANGS(condition_wait_releases_only_its_own);
  FINISHES(timed_wait_gives_up);
  HANGS(timed_wait_is_retried);
  FINISHES(task_only_tries);
  HANGS(holder_got_it_by_trying);
  FINISHES(task_is_told_that_it_is_locked);
  FINISHES(result_is_already_there);
  FINISHES(unlock_guard_around_the_wait);
  FINISHES(adopted_lock_ends_with_its_scope);
  FINISHES(futures_swapped_out_under_the_lock);
  HANGS(futures_drained_under_the_lock);
  FINISHES(only_ready_futures_are_collected);
  FINISHES(lock_is_taken_anew_in_each_round);
  FINISHES(optional_guard_is_reset);
  FINISHES(lock_assigned_an_empty_one);
  FINISHES(exception_releases_it_before_the_wait);
  FINISHES(each_request_has_its_own_mutex);
  FINISHES(mutexes_in_an_array);
  FINISHES(task_skips_the_lock_while_flushing);
  HANGS(pool_destroyed_under_the_lock);
  FINISHES(pool_moved_out_and_then_destroyed);
  HANGS(others_fill_the_pool);
  FINISHES(others_leave_a_worker);
  FINISHES(others_are_queued_behind);
  FINISHES(others_are_on_another_pool);
  HANGS(helping_wait_runs_a_sibling);
  FINISHES(helping_wait_before_the_lock);
  FINISHES(helping_wait_reenters_a_recursive_mutex);
  HANGS(tbb_wait_runs_another_groups_task);
  FINISHES(tbb_wait_is_isolated);
  return verdict();
}
