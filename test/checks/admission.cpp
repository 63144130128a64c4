// A test on the way to a wait can let only some of the tasks through.
// RUN: %check_pooltidy %s
// RUN: %finishes %s

#include "Inputs/pool.h"
#include "Inputs/scenarios.h"
#include <atomic>
#include <deque>
#include <latch>
#include <mutex>

void first_task_becomes_the_poller() {
  std::atomic<bool> elected{false}, stop{false};
  Pool pool(2);
  for (int i = 0; i < 4; ++i)
    pool.post([&] {
      if (!elected.exchange(true))
        while (!stop) work();
    });
  pool.submit(work).get();
  stop = true;
}

void poller_is_submitted_once() {
  std::once_flag once;
  std::atomic<bool> stop{false};
  Pool pool(2);
  for (int i = 0; i < 4; ++i)
    pool.post([&] {
      std::call_once(once, [&] { pool.post([&] { while (!stop) work(); }); });
    });
  work();
  pool.submit(work).get();
  stop = true;
}

void streams_take_every_thread() {
  std::atomic<bool> stop{false};
  Pool pool(3);
  int streams = 0;
  for (int i = 0; i < 8; ++i)
    if (streams < 3) {
      ++streams;
      pool.post([&] { while (!stop) work(); });
      // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}every thread of 'pool' (3 threads){{.*}} [pool-long-task]
    }
  pool.submit(work).get();
  stop = true;
}

void streams_leave_a_thread() {
  std::atomic<bool> stop{false};
  Pool pool(3);
  int streams = 0;
  for (int i = 0; i < 8; ++i)
    if (streams < 2) {
      ++streams;
      pool.post([&] { while (!stop) work(); });
    }
  pool.submit(work).get();
  stop = true;
}

struct Poller {
  Pool &pool;
  std::atomic<bool> running{false};
  std::future<void> task;

  void stop() {
    running = false;
    if (task.valid())
      task.get();
  }
  void restart() {
    stop();
    running = true;
    task = pool.submit([this] { while (running) work(); });
  }
};

void restart_stops_the_last_poller() {
  Pool pool(2);
  Poller poller{pool};
  for (int i = 0; i < 3; ++i) {
    poller.restart();
    pool.submit([] {}).get();
  }
  poller.stop();
}

void one_refresh_at_a_time() {
  std::atomic<bool> busy{false};
  Pool pool(2);
  std::vector<std::future<void>> all;
  for (int i = 0; i < 4; ++i)
    all.push_back(pool.submit([&] {
      if (busy.exchange(true))
        return;
      pool.submit(work).get();
      busy = false;
    }));
  for (auto &each : all)
    each.get();
}

void flag_is_given_back_too_soon() {
  std::atomic<bool> busy{false};
  Pool pool(2);
  for (int i = 0; i < 4; ++i)
    pool.post([&] {
      if (busy.exchange(true))
        return;
      busy = false;
      work();
      pool.submit(work).get();
      // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'pool' (2 threads) waits {{.*}} [pool-nested-wait]
    });
  pool.submit(work).get();
}

void the_others_wait_for_the_once() {
  std::once_flag once;
  Pool pool(2);
  for (int i = 0; i < 4; ++i)
    pool.post([&] {
      work();
      std::call_once(once, [&] { pool.submit(work).get(); });
      // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'pool' (2 threads) waits {{.*}} [pool-nested-wait]
    });
  pool.submit(work).get();
}

void only_the_first_shard_waits() {
  Pool pool(2);
  std::vector<std::future<void>> all;
  for (int shard = 0; shard < 4; ++shard)
    all.push_back(pool.submit([&, shard] {
      if (shard == 0)
        pool.submit(work).get();
    }));
  for (auto &each : all)
    each.get();
}

void only_the_last_party_waits() {
  const int parties = at_run_time(6);
  std::latch written(parties);
  Pool pool(2);
  for (int i = 0; i < parties; ++i)
    pool.post([&, i] {
      written.count_down();
      if (i == parties - 1)
        written.wait();
    });
}

void the_others_do_not_queue_for_the_lock() {
  std::mutex refreshing;
  Pool pool(2);
  std::vector<std::future<void>> all;
  for (int i = 0; i < 4; ++i)
    all.push_back(pool.submit([&] {
      if (std::unique_lock lock(refreshing, std::try_to_lock); lock)
        pool.submit(work).get();
    }));
  for (auto &each : all)
    each.get();
}

void team_is_halved_until_it_fits() {
  Pool pool(3);
  int parties = 16;
  while (parties > 3)
    parties /= 2;
  std::latch met(parties);
  std::vector<std::future<void>> all;
  for (int i = 0; i < parties; ++i)
    all.push_back(pool.submit([&] { met.arrive_and_wait(); }));
  for (auto &each : all)
    each.get();
}

void window_leaves_a_thread() {
  Pool pool(3);
  std::deque<std::future<void>> window;
  for (int i = 0; i < 6; ++i) {
    if (window.size() >= 2) {
      window.front().get();
      window.pop_front();
    }
    window.push_back(pool.submit([&] { pool.submit([] {}).get(); }));
  }
  for (auto &each : window)
    each.get();
}

void window_is_as_wide_as_the_pool() {
  Pool pool(3);
  std::deque<std::future<void>> window;
  for (int i = 0; i < 6; ++i) {
    if (window.size() >= 3) {
      window.front().get();
      window.pop_front();
    }
    window.push_back(pool.submit([&] { work(); pool.submit([] {}).get(); }));
    // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'pool' (3 threads) waits {{.*}} [pool-nested-wait]
  }
  for (auto &each : window)
    each.get();
}

void two_buffers_take_turns() {
  Pool pool(3);
  std::future<void> buffers[2];
  for (int frame = 0; frame < 6; ++frame) {
    std::future<void> &buffer = buffers[frame % 2];
    if (buffer.valid())
      buffer.get();
    buffer = pool.submit([&] { pool.submit([] {}).get(); });
  }
  for (auto &each : buffers)
    each.get();
}

void half_of_the_workers_poll() {
  const int threads = std::max(2u, std::thread::hardware_concurrency());
  std::atomic<bool> stop{false};
  Pool pool(threads);
  for (int i = 0; i < threads / 2; ++i)
    pool.post([&] { while (!stop) work(); });
  pool.submit(work).get();
  stop = true;
}

int main() {
  FINISHES(first_task_becomes_the_poller);
  FINISHES(poller_is_submitted_once);
  HANGS(streams_take_every_thread);
  FINISHES(streams_leave_a_thread);
  FINISHES(restart_stops_the_last_poller);
  FINISHES(one_refresh_at_a_time);
  HANGS(flag_is_given_back_too_soon);
  HANGS(the_others_wait_for_the_once);
  FINISHES(only_the_first_shard_waits);
  FINISHES(only_the_last_party_waits);
  FINISHES(the_others_do_not_queue_for_the_lock);
  FINISHES(team_is_halved_until_it_fits);
  FINISHES(window_leaves_a_thread);
  HANGS(window_is_as_wide_as_the_pool);
  FINISHES(two_buffers_take_turns);
  FINISHES(half_of_the_workers_poll);
  return verdict();
}
