// A flag in an array's element is waited for, since no index moves.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "../checks/Inputs/pool.h"
#include <atomic>

struct Client {
  std::atomic<int> served{0};
};

int main(int count, char **) {
  Client *clients = new Client[1000];
  Pool pool(1);
  pool.submit([&] {
    Client *client = clients + count;
    pool.post([client] { client->served = 1; });
    while (true) {
      // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'pool' (1 thread) {{.*}} [pool-nested-wait]
      if (client->served == 1)
        break;
    }
  }).get();
}
