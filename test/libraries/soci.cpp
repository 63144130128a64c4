// SOCI's connection pool: which sessions hold a slot, and until when.
// RUN: %check_pooltidy %s

#include <soci/soci.h>
#include <thread>
#include <vector>

template <class Work> static void onTwoThreads(Work work) {
  std::vector<std::jthread> threads;
  for (int i = 0; i < 2; ++i)
    threads.emplace_back(work);
}

static void closeKeepsTheSlot() {
  soci::connection_pool pool(2);
  onTwoThreads([&] {
    soci::session first(pool);
    first.close();
    soci::session second(pool);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'pool' has 2 connections, but 2 threads holding 2 each need 3 [pool-undersized-connections]
  });
}

static void oneAfterAnother() {
  soci::connection_pool pool(1);
  onTwoThreads([&] {
    {
      soci::session first(pool);
      soci::session unpooled;
    }
    const std::size_t slot = pool.lease();
    pool.at(slot).close();
    std::size_t spare;
    if (pool.try_lease(spare, 10))
      pool.give_back(spare);
    pool.give_back(slot);
  });
}

static void negativeTimeoutBlocks() {
  soci::connection_pool pool(2);
  onTwoThreads([&] {
    soci::session first(pool);
    std::size_t slot;
    pool.try_lease(slot, -1);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'pool' has 2 connections, but 2 threads holding 2 each need 3 [pool-undersized-connections]
    pool.give_back(slot);
  });
}

int main() {
  closeKeepsTheSlot();
  oneAfterAnother();
  negativeTimeoutBlocks();
}
