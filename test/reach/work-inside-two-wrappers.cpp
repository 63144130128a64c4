// Tasks from one line differ by the work that their callers gave, however deep it is wrapped.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"
#include <functional>
#include <memory>

acme::Pool pool(1), other(1);

struct Job {
  struct State {
    std::shared_ptr<std::function<void()>> body;
  };
  std::shared_ptr<State> state;
};

static void schedule(const Job &job) {
  FOUR(COSTLY)
  pool.submit([job] {
    FOUR(FOUR(FOUR(COSTLY)))
    (*job.state->body)();
  });
}

static void add(std::function<void()> body) {
  schedule({std::make_shared<Job::State>(Job::State{std::make_shared<std::function<void()>>(body)})});
}

int main() {
  FOUR(add([] {});)
  add([] { EITHER(pool, other).submit([] {}).wait(); });
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool
}
