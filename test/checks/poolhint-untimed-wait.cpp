// RUN: %check_pooltidy %s --checks=poolhint-untimed-wait

#include "Inputs/pool.h"
#include <latch>

void fetch();

void future_in_a_task() {
  Pool io(2), pool(2);
  pool.post([&] { io.submit(fetch).get(); });
  // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'pool' waits with no time limit{{.*}} [poolhint-untimed-wait]
}

void timed_form() {
  Pool io(2), pool(2);
  pool.post([&] { io.submit(fetch).wait_for(std::chrono::seconds(1)); });
}

void no_timed_form_exists() {
  std::latch open(1);
  Pool pool(2);
  pool.post([&] { open.wait(); });
  open.count_down();
}

void outside_any_pool() {
  Pool io(2);
  io.submit(fetch).get();
}

int main() {
  future_in_a_task();
  timed_form();
  no_timed_form_exists();
  outside_any_pool();
}
