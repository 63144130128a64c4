// Each thread makes its record on first use. That is no cache: one task puts
// its user there, and the next finds it.
// RUN: %check_pooltidy %s
// RUN: %goes_wrong %s
#include "../checks/Inputs/pool.h"
#include "../checks/Inputs/scenarios.h"

struct Request {
  int user = 0;
};

static Request &request() {
  static thread_local Request *current = nullptr;
  if (!current)
    current = new Request;
  return *current;
}

int main() {
  Pool pool(1);
  pool.post([] { request().user = 7; });
  // CHECK: :[[@LINE-1]]:{{.*}} warning: thread-local 'current.user' keeps this task's value, and a later task on 'pool' can read it [pool-thread-local-leak]
  pool.post([] { require(request().user == 0); });
}
