// What only code with no source sets does not keep its first value.
// RUN: %check_pooltidy %s
#include "../checks/Inputs/pool.h"
#include <string>
#include <unistd.h>

struct Settings {
  static Settings &instance() {
    static Settings settings;
    return settings;
  }
  int threads;
  std::vector<std::string> inputs;
};
void loadSettings();

int main(int argc, char **argv) {
  std::string file;
  optarg = nullptr;
  while (getopt(argc, argv, "c:") != -1)
    file = optarg;
  loadSettings();
  if (file.empty() || Settings::instance().threads < 2)
    return 1;
  Pool pool(Settings::instance().threads);
  for (const std::string &input : Settings::instance().inputs)
    pool.post([&] { pool.submit([] {}).get(); });
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [pool-nested-wait]
}
