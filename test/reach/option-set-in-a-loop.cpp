// The turn that ends a loop over the options says nothing of the turns before.
// RUN: %check_pooltidy %s
#include "../checks/Inputs/pool.h"
#include <unistd.h>

int main(int argc, char **argv) {
  bool fans_out = false;
  for (int option; (option = getopt(argc, argv, "f")) != -1;)
    if (option == 'f')
      fans_out = true;
  Pool pool(1);
  pool.post([&pool, fans_out] {
    if (fans_out)
      pool.submit([] {}).get();
      // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [pool-nested-wait]
  });
}
