// A static map's entry for a fixed key is one pool, though it is made in a loop.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "../checks/Inputs/pool.h"
#include "../checks/Inputs/scenarios.h"
#include <map>

enum class Device { Disk, Network };

struct DevicePool : Pool {
  DevicePool() : Pool(2) {}
};

static std::map<Device, DevicePool> pools;

int main() {
  for (int i = 0; i < 2; ++i)
    pools[Device::Disk].post([] {
      work();
      pools[Device::Disk].submit([] {}).get();
      // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [pool-nested-wait]
    });
}
