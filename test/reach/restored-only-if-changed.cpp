// A guard that leaves a value which is right already has still restored it.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"

thread_local int user, group;

static void become(int newUser, int newGroup) {
  if (newUser == user && newGroup == group)
    return;
  user = newUser;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: thread-local 'user' keeps this task's value
  group = newGroup;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: thread-local 'group' keeps this task's value
}

static void serve(int asUser, int asGroup) {
  const int oldUser = user, oldGroup = group;
  become(asUser, asGroup);
  if (rand()) {
    EITHER(user = oldUser; group = oldGroup; return, );
  }
  EITHER(, become(oldUser, oldGroup));
}

int main() {
  acme::Pool pool(2);
  for (int request = 0; request < 100; ++request)
    pool.submit([asUser = rand(), asGroup = rand()] { serve(asUser, asGroup); });
}
