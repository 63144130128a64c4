// A test on the way to a wait can let only some of the tasks through.
// RUN: %check_pooltidy %s
// RUN: %finishes %s

#include "Inputs/pool.h"
#include "Inputs/scenarios.h"
#include <atomic>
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

int main() {
  FINISHES(first_task_becomes_the_poller);
  FINISHES(poller_is_submitted_once);
  HANGS(streams_take_every_thread);
  FINISHES(streams_leave_a_thread);
  FINISHES(restart_stops_the_last_poller);
  FINISHES(one_refresh_at_a_time);
  HANGS(flag_is_given_back_too_soon);
  HANGS(the_others_wait_for_the_once);
  return verdict();
}
