// The consumer leaves only once its backlog is empty and closed. Others refill
// the backlog, so emptying it does not bound the loop.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
// RUN: %pooltidy check %s -- -std=c++20 -DHANDS=2
// RUN: %finishes %s -DHANDS=2
#include "Inputs/crew.h"
#include <deque>

#ifndef HANDS
#define HANDS 1
#endif

struct Journal {
  std::mutex mutex;
  std::condition_variable changed;
  std::deque<int> backlog;
  bool closed = false;

  void consume() {
    std::unique_lock lock(mutex);
    while (true) {
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: tasks that run until shutdown can take every thread of 'crew' (1 thread) [pool-long-task]
      changed.wait(lock, [this] { return closed || !backlog.empty(); });
      if (backlog.empty())
        break;
      backlog.pop_front();
    }
  }
  void add(int entry) {
    std::lock_guard lock(mutex);
    backlog.push_back(entry);
    changed.notify_one();
  }
  void close() {
    std::lock_guard lock(mutex);
    closed = true;
    changed.notify_one();
  }
};

int main() {
  Journal journal;
  Crew crew(HANDS);
  crew.give([&] { journal.consume(); });
  journal.add(crew.ask([] { return 1; }).take());
  journal.close();
}
