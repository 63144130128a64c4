// A task clears its user when it ends, but its wait runs an anonymous task
// before then.
// RUN: %check_pooltidy %s
// RUN: %goes_wrong %s
#include "../checks/Inputs/pool.h"
#include "../checks/Inputs/scenarios.h"

static thread_local int user = 0;

int main() {
  Pool pool(1);
  pool.post([&] {
    user = 7;
    work();
    std::future<void> page = pool.submit([] {});
    pool.help_until(page);
    // CHECK: :[[@LINE-1]]:{{.*}} warning: this wait can run another task, which reads this task's value of thread-local 'user' [pool-thread-local-leak]
    user = 0;
  });
  pool.post([] { require(user == 0); });
}
