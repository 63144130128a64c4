// A map's entry for a fixed key is one pool, though its first use is in a loop.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "../checks/Inputs/pool.h"
#include <map>
#include <string>

struct Service {
  Pool pool{2};
};

static Pool &pool_for(const std::string &name) {
  static std::map<std::string, Service> services;
  return services[name].pool;
}

int main() {
  std::vector<std::future<void>> uploads;
  for (int i = 0; i < 2; ++i)
    uploads.push_back(pool_for("disk").submit([] {
      std::this_thread::sleep_for(std::chrono::milliseconds(250));
      pool_for("disk").submit([] {}).get();
      // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [pool-nested-wait]
    }));
  for (std::future<void> &upload : uploads)
    upload.get();
}
