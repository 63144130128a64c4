// RUN: %check_pooltidy %s
// RUN: %finishes %s

#include "Inputs/pool.h"
#include "Inputs/scenarios.h"
#include <atomic>
#include <latch>

using namespace std::chrono_literals;

void child() {
  Pool pool(1);
  auto parent = pool.submit([&] {
    auto part = pool.submit(work);
    part.get();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'pool' (1 thread) waits for a task queued on the same pool{{.*}} [pool-nested-wait]
    // CHECK: :[[@LINE-4]]:{{.*}} note: waiting task submitted to 'pool'
    // CHECK: :[[@LINE-4]]:{{.*}} note: awaited task submitted to 'pool'
    // CHECK: note: one such task deadlocks; give the inner work another pool
  });
  parent.get();
}

void child_on_another_pool() {
  Pool inner(1), outer(1);
  outer.submit([&] { inner.submit(work).get(); }).get();
}

void child_that_is_not_awaited() {
  Pool pool(1);
  pool.submit([&] { pool.post(work); }).get();
}

void parents_fill_the_pool() {
  Pool pool(4);
  for (int i = 0; i < 4; ++i)
    pool.post([&] {
      work();
      pool.submit(work).get();
      // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'pool' (4 threads) waits{{.*}} [pool-nested-wait]
      // CHECK: note: 4 such tasks at once deadlock
    });
}

void a_worker_is_left_over() {
  Pool pool(4);
  std::vector<std::future<void>> parents;
  for (int i = 0; i < 3; ++i)
    parents.push_back(pool.submit([&] {
      work();
      pool.submit(work).get();
    }));
  for (auto &parent : parents)
    parent.get();
}

void parents_run_one_at_a_time() {
  Pool pool(2);
  for (int i = 0; i < 3; ++i)
    pool.submit([&] { pool.submit(work).get(); }).get();
}

void unknown_size_is_no_defence() {
  Pool pool(at_run_time(1));
  pool.post([&] {
    pool.submit(work).get();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'pool' {{.*}}waits{{.*}} [pool-nested-wait]
  });
}

void sibling_queued_later() {
  std::promise<void> loaded;
  Pool pool(1);
  pool.post([&] { loaded.get_future().wait(); });
  // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'pool' (1 thread) waits{{.*}} [pool-nested-wait]
  pool.post([&] { loaded.set_value(); });
}

void sibling_queued_earlier() {
  std::promise<void> loaded;
  Pool pool(1);
  pool.post([&] { loaded.set_value(); });
  pool.post([&] { loaded.get_future().wait(); });
}

void result_is_already_there() {
  Pool pool(1);
  std::shared_future<void> loaded = pool.submit(work).share();
  loaded.wait();
  pool.submit([loaded] { loaded.get(); }).get();
}

void parallel_for(Pool &pool, int count, const std::function<void()> &body) {
  std::latch done(count);
  for (int i = 0; i < count; ++i)
    pool.post([&] {
      body();
      done.count_down();
    });
  done.wait();
}

void nested_parallel_loop() {
  Pool pool(2);
  parallel_for(pool, 8, [&] {
    work();
    parallel_for(pool, 8, work);
    // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'pool' (2 threads) waits{{.*}} [pool-nested-wait]
  });
}

void cycle_over_two_pools() {
  Pool decode(1), fetch(1);
  auto frame = decode.submit([&] {
    auto block = fetch.submit([&] { decode.submit(work).get(); });
    block.get();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'decode' (1 thread) waits for work that in turn waits for this pool{{.*}} [pool-nested-wait]
  });
  frame.get();
}

void timed_wait_retried_for_ever() {
  Pool pool(1);
  pool.post([&] {
    auto part = pool.submit(work);
    while (part.wait_for(50ms) != std::future_status::ready) {}
    // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'pool' (1 thread) waits{{.*}} [pool-nested-wait]
  });
}

void timed_wait_gives_up() {
  Pool pool(1);
  pool.submit([&] { pool.submit(work).wait_for(50ms); }).get();
}

void polling_loop() {
  std::atomic<bool> done{false};
  Pool pool(1);
  pool.post([&] {
    pool.post([&] { done = true; });
    while (!done) std::this_thread::sleep_for(50ms);
    // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'pool' (1 thread) waits{{.*}} [pool-nested-wait]
  });
}

void wait_helps() {
  Pool pool(1);
  auto parent = pool.submit([&] {
    auto part = pool.submit(work);
    pool.help_until(part);
  });
  parent.get();
}

void waiter_steals_the_task() {
  Pool pool(1);
  auto parent = pool.submit([&] {
    auto claimed = std::make_shared<std::atomic<bool>>(false);
    auto part = pool.submit([claimed] {
      if (!claimed->exchange(true))
        work();
    });
    if (!claimed->exchange(true))
      work();
    else
      part.get();
  });
  parent.get();
}

void inline_on_a_worker() {
  Pool pool(1);
  auto step = [&] {
    if (pool.on_worker())
      work();
    else
      pool.submit(work).get();
  };
  step();
  pool.submit(step).get();
}

void guard_tests_the_wrong_pool() {
  Pool other(1), pool(1);
  pool.post([&] {
    if (other.on_worker())
      work();
    else
      pool.submit(work).get();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'pool' (1 thread) waits{{.*}} [pool-nested-wait]
  });
}

void thread_for_each_task() {
  auto parent = std::async(std::launch::async, [] {
    std::async(std::launch::async, work).get();
  });
  parent.get();
}

/// One thread, and a queue that holds two jobs.
class Bounded {
public:
  Bounded() {
    std::thread([this] { serve(); }).detach();
  }

  void post(std::function<void()> job) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return jobs_.size() < 2; });
    add(std::move(job));
  }

  bool try_post(std::function<void()> job) {
    std::lock_guard lock(mutex_);
    if (jobs_.size() >= 2)
      return false;
    add(std::move(job));
    return true;
  }

  void drain() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return unfinished_ == 0; });
  }

private:
  void add(std::function<void()> job) {
    jobs_.push_back(std::move(job));
    ++unfinished_;
    changed_.notify_all();
  }

  void serve() {
    for (;;) {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [this] { return !jobs_.empty(); });
      std::function<void()> job = std::move(jobs_.front());
      jobs_.pop_front();
      changed_.notify_all();
      lock.unlock();
      job();
      lock.lock();
      --unfinished_;
      changed_.notify_all();
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> jobs_;
  int unfinished_ = 0;
};

void whole_pool() {
  Bounded *pool = new Bounded;
  pool->try_post([pool] { pool->drain(); });
  // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'pool' (1 thread) waits for the whole pool, itself included{{.*}} [pool-nested-wait]
  pool->drain();
}

void own_full_queue() {
  Bounded *pool = new Bounded;
  pool->post([pool] {
    for (int i = 0; i < 8; ++i)
      pool->post([] {});
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}submitting to the same pool when its queue is full{{.*}} [pool-nested-wait]
  });
  pool->drain();
}

void full_queue_rejects() {
  Bounded *pool = new Bounded;
  pool->post([pool] {
    for (int i = 0; i < 8; ++i)
      pool->try_post([] {});
  });
  pool->drain();
}

int main() {
  HANGS(child);
  FINISHES(child_on_another_pool);
  FINISHES(child_that_is_not_awaited);
  HANGS(parents_fill_the_pool);
  FINISHES(a_worker_is_left_over);
  FINISHES(parents_run_one_at_a_time);
  HANGS(unknown_size_is_no_defence);
  HANGS(sibling_queued_later);
  FINISHES(sibling_queued_earlier);
  FINISHES(result_is_already_there);
  HANGS(nested_parallel_loop);
  HANGS(cycle_over_two_pools);
  HANGS(timed_wait_retried_for_ever);
  FINISHES(timed_wait_gives_up);
  HANGS(polling_loop);
  FINISHES(wait_helps);
  FINISHES(waiter_steals_the_task);
  FINISHES(inline_on_a_worker);
  HANGS(guard_tests_the_wrong_pool);
  FINISHES(thread_for_each_task);
  HANGS(whole_pool);
  HANGS(own_full_queue);
  FINISHES(full_queue_rejects);
  return verdict();
}
