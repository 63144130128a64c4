// A global pointer to the pool is how its workers find their work, and no queue.
// RUN: %pooltidy check %options %s -- %flags 2>&1 | FileCheck %s
// CHECK: ; 1 pool; 1 of 1 task and
#include <atomic>
#include <memory>
#include <semaphore>
#include <thread>

struct Team;
struct {
  Team *team = nullptr;
} current;

struct Team {
  void (*job)() = nullptr;
  std::counting_semaphore<> started{0}, finished{0};

  static void work() {
    for (;;) {
      current.team->started.acquire();
      void (*const next)() = current.team->job;
      next();
      current.team->finished.release();
    }
  }
  Team() {
    current.team = this;
    std::thread(work).detach();
  }
  void run(void (*next)()) {
    job = next;
    started.release();
    finished.acquire();
  }
};

void resize() { current.team = new Team; }
void runOnTeam() {
  if (!current.team)
    current.team = new Team;
  current.team->run([] {});
}
