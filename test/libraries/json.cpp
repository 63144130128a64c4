// A size that is looked up in JSON keeps its default.
// RUN: %check_pooltidy %s

#include "../checks/Inputs/pool.h"
#include <nlohmann/json.hpp>

static void defaultIsOne() {
  Pool pool(nlohmann::json::parse("{}").value("threads", 1));
  pool.post([&] { pool.submit([] {}).get(); });
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} [pool-nested-wait]
}

static void defaultIsEnough() {
  Pool pool(nlohmann::json::parse("{}").value("threads", 2));
  pool.post([&] { pool.submit([] {}).get(); });
}

int main() {
  defaultIsOne();
  defaultIsEnough();
}
