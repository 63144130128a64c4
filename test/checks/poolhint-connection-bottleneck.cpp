// RUN: %check_pooltidy %s --checks=poolhint-connection-bottleneck

#include "Inputs/connections.h"
#include "Inputs/pool.h"

void query(Connections &db) { Lease lease(db); }
void compute();

void more_threads_than_connections() {
  Connections db(4);
  Pool pool(16);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: every task on 'pool' (16 threads) needs a connection, and 'db' has only 4{{.*}} [poolhint-connection-bottleneck]
  for (int i = 0; i < 100; ++i)
    pool.post([&] { query(db); });
}

void a_connection_for_each_thread() {
  Connections db(16);
  Pool pool(16);
  for (int i = 0; i < 100; ++i)
    pool.post([&] { query(db); });
}

void some_tasks_need_none() {
  Connections db(4);
  Pool pool(16);
  for (int i = 0; i < 100; ++i) {
    pool.post([&] { query(db); });
    pool.post([] { compute(); });
  }
}

int main() {
  more_threads_than_connections();
  a_connection_for_each_thread();
  some_tasks_need_none();
}
