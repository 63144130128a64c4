// RUN: %check_pooltidy %s --checks=poolhint-mixed-tasks

#include "Inputs/pool.h"
#include <cstdio>
#include <pooltidy/annotations.h>

void answer() { std::puts("answer"); }
void compact() { std::puts("compact"); }

void one_pool() {
  Pool pool(4);
  pool.post([]() POOLTIDY_LONG_RUNNING { compact(); });
  // CHECK: :[[@LINE-1]]:{{.*}} warning: long-running task shares 'pool' (4 threads) with short ones{{.*}} [poolhint-mixed-tasks]
  pool.post([] { answer(); });
  // CHECK: :[[@LINE-1]]:{{.*}} note: short task submitted here
}

void two_pools() {
  Pool background(1), requests(3);
  background.post([]() POOLTIDY_LONG_RUNNING { compact(); });
  requests.post([] { answer(); });
}

int main() {
  one_pool();
  two_pools();
}
