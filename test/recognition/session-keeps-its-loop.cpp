// Each session is dealt one of many loops, and later waits for that loop from
// one of its own handlers.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "../checks/Inputs/pool.h"
#include "../checks/Inputs/scenarios.h"

struct Session {
  explicit Session(Pool *loop) : loop(loop) {}
  void flush() {
    loop->submit([] {}).wait();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: task on {{.*}} (1 thread) waits {{.*}} [pool-nested-wait]
  }
  Pool *loop;
};

/// A stage waits only for the one after it.
struct Stage {
  Pool thread{1};
  Stage *next = nullptr;
  void pass() {
    if (next)
      next->thread.submit([] {}).wait();
  }
};

int main() {
  const int count = at_run_time(3);
  std::vector<std::unique_ptr<Stage>> stages;
  for (int i = 0; i < count; ++i)
    stages.push_back(std::make_unique<Stage>());
  for (int i = 1; i < count; ++i)
    stages[i - 1]->next = stages[i].get();
  stages[0]->thread.submit([&] { stages[0]->pass(); }).wait();

  std::vector<std::unique_ptr<Pool>> loops;
  for (int i = 0; i < count; ++i)
    loops.push_back(std::make_unique<Pool>(1));
  for (int client = 0; client < 10; ++client) {
    auto session = std::make_shared<Session>(loops[client % count].get());
    session->loop->post([session] { session->flush(); });
  }
}
