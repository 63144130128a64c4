// A long call that is stepped over as a repeat still fills the object that it is given.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"
#include <functional>
#include <vector>

static acme::Pool pool(1), other(1);

struct Plan {
  void load() {
    FOUR(FOUR(COSTLY))
    steps.push_back([] {});
  }
  std::vector<std::function<void()>> steps;
};

int main() {
  Plan first, second, third, fourth;
  first.load();
  second.load();
  third.load();
  fourth.load();
  if (!fourth.steps.empty())
    pool.submit([] { EITHER(pool, other).submit([] {}).wait(); });
  // CHECK: warning: {{.*}}'pool'{{.*}} [pool-nested-wait]
}
