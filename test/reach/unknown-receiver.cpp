// The way to the task is a virtual call on an object that was lost track of.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"

static acme::Pool pool(1), other(1);

struct Command {
  virtual void run() = 0;
};
struct Status : Command {
  void run() override { sink = 0; }
};
struct Export : Command {
  void run() override {
    pool.submit([] {
      EITHER(pool, other).submit([] {}).wait();
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits {{.*}} [pool-nested-wait]
    });
  }
};

extern "C" long table_insert(const void *value);
extern "C" void *table_find(const char *name);

int main(int, char **argv) {
  table_insert(new Status);
  table_insert(new Export);
  static_cast<Command *>(table_find(argv[1]))->run();
}
