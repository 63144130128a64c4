// The first task sets a thread-local, and the second uses what is left.
// RUN: %check_pooltidy %s
// RUN: %finishes %s
#include "../checks/Inputs/pool.h"
#include "../checks/Inputs/scenarios.h"
#include <cstring>
#include <map>

template <class Task> static void twoRequests(Task task) {
  Pool pool(1);
  for (int request = 0; request < 2; ++request)
    pool.post([task, id = at_run_time(1 - request)] { task(id); });
}

static void asAnIndex() {
  static thread_local int shard = 0;
  static int hits[2];
  twoRequests([](int id) {
    if (id)
      shard = id;
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [pool-thread-local-leak]
    ++hits[shard];
  });
  require(hits[0] == 1);
}

static void asAKey() {
  static thread_local int tenant = 0;
  static std::map<int, int> bills;
  twoRequests([](int id) {
    if (id)
      tenant = id;
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [pool-thread-local-leak]
    bills[tenant] = 1;
  });
  require(bills.size() == 2);
}

static void flagThatStartsSet() {
  static thread_local bool validates = true;
  static int validated;
  twoRequests([](int id) {
    if (id)
      validates = false;
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [pool-thread-local-leak]
    if (validates)
      ++validated;
  });
  require(validated == 1);
}

static void asText() {
  static thread_local char user[16];
  twoRequests([](int id) {
    if (id)
      std::strcpy(user, "root");
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [pool-thread-local-leak]
    require(id || std::strcmp(user, "root") != 0);
  });
}

int main() {
  GOES_WRONG(asAnIndex);
  GOES_WRONG(asAKey);
  GOES_WRONG(flagThatStartsSet);
  GOES_WRONG(asText);
  return verdict();
}
