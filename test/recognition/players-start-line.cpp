// One task for each of five players meets at a latch on four threads.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "Inputs/nursery.h"
#include "Inputs/message_pool.h"
#include <array>
#include <latch>

int main() {
  const std::array<const char *, 5> players{"north", "east", "south", "west", "dealer"};
  std::latch seated(players.size());
  auto pool = MessagePool::Builder().threads(4).build();
  Nursery table(pool);
  for (const char *player : players)
    table << [&seated] { seated.arrive_and_wait(); };
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 5 tasks must meet here, but 'pool' has 4 threads [pool-barrier-starvation]
}
