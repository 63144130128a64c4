// No code in view makes the command, so its override is an entry point although
// main makes the virtual call.
// RUN: %check_pooltidy %s
#include "../checks/Inputs/pool.h"

struct Command {
  virtual void run() = 0;
};
Command *lookUp(const char *name);

struct Sort : Command {
  void run() override;
};

struct Help : Command {
  void run() override;
};

void Help::run() {}

void Sort::run() {
  Pool pool(1);
  pool.submit([&] { pool.submit([] {}).get(); }).get();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'pool' (1 thread) {{.*}} [pool-nested-wait]
}

int main(int, char **argv) { lookUp(argv[1])->run(); }
