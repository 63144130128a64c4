// A check that would end the program in every task shows a value that was lost
// on the way, here through a number. It must not hide the rest of the task.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "../checks/Inputs/pool.h"
#include <cstdint>
#include <cstdlib>

struct Record {
  bool isLoaded = false;
};

int main() {
  Record record;
  const std::uintptr_t tagged = reinterpret_cast<std::uintptr_t>(&record) << 1;
  *reinterpret_cast<char *>(tagged >> 1) = 1;
  Pool pool(1);
  pool.post([&] {
    if (!record.isLoaded)
      std::exit(1);
    pool.submit([] {}).get();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [pool-nested-wait]
  });
}
