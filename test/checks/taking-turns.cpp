// A task that waits for its turn waits only for tasks that are already running.
// RUN: %check_pooltidy %s
// RUN: %finishes %s

#include "Inputs/pool.h"
#include "Inputs/scenarios.h"
#include <atomic>
#include <condition_variable>
#include <mutex>

void ticket_lock() {
  std::atomic<unsigned> next{0}, serving{0};
  Pool pool(2);
  for (int i = 0; i < 8; ++i)
    pool.post([&] {
      const unsigned ticket = next++;
      while (serving != ticket) std::this_thread::yield();
      ++serving;
    });
}

void output_in_order() {
  std::mutex mutex;
  std::condition_variable advanced;
  int written = 0;
  Pool pool(2);
  for (int i = 0; i < 8; ++i)
    pool.post([&, i] {
      std::unique_lock lock(mutex);
      advanced.wait(lock, [&] { return written >= i; });
      ++written;
      advanced.notify_all();
    });
}

void group_commit() {
  std::mutex mutex;
  std::condition_variable synced;
  long appended = 0, durable = 0;
  bool has_leader = false;
  Pool pool(2);
  for (int i = 0; i < 8; ++i)
    pool.post([&] {
      std::unique_lock lock(mutex);
      for (const long own = ++appended; durable < own;) {
        if (has_leader) {
          synced.wait(lock);
          continue;
        }
        has_leader = true;
        const long batch = appended;
        lock.unlock();
        work();
        lock.lock();
        durable = batch;
        has_leader = false;
        synced.notify_all();
      }
    });
}

void ticket_counts_the_waiter() {
  std::atomic<unsigned> next{0}, serving{0};
  Pool pool(2);
  for (int i = 0; i < 8; ++i)
    pool.post([&] {
      const unsigned ticket = ++next;
      while (serving != ticket) std::this_thread::yield();
      // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'pool' (2 threads) waits for the whole pool, itself included [pool-nested-wait]
      ++serving;
    });
}

int main() {
  FINISHES(ticket_lock);
  FINISHES(output_in_order);
  FINISHES(group_commit);
  HANGS(ticket_counts_the_waiter);
  return verdict();
}
