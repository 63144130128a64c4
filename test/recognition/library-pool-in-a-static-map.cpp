// A static map builds its entry for a fixed key as one pool, though the first
// use is in a loop.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "../checks/Inputs/scenarios.h"
#include <asio/post.hpp>
#include <asio/thread_pool.hpp>
#include <future>
#include <map>

enum class Device { Disk, Network };

static asio::thread_pool &pool_for(Device device) {
  static std::map<Device, asio::thread_pool> pools;
  return pools[device];
}

static void save() {
  work();
  std::promise<void> flushed;
  asio::post(pool_for(Device::Disk), [&] { flushed.set_value(); });
  flushed.get_future().wait();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'pools' (2 * hardware_concurrency() threads) waits for a task queued on the same pool [pool-nested-wait]
}

int main() {
  for (int i = 0; i < 1000; ++i)
    asio::post(pool_for(Device::Disk), save);
  pool_for(Device::Disk).join();
}
