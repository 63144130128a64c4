// The program's own read, write and sleep are not those of POSIX: their bodies
// count, and each waits for a task.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "../checks/Inputs/pool.h"

static Pool disk(1);
static int blocks[4];
static bool spinning = true;

void read(int block, int *value) {
  disk.submit([=] { *value = blocks[block]; }).get();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'disk' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
}

void write(int block, int value) {
  disk.submit([=] { blocks[block] = value; }).get();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'disk' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
}

void sleep() {
  disk.submit([] { spinning = false; }).get();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'disk' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
}

int main() {
  int value = 0;
  disk.post([&] { read(0, &value); });
  disk.post([] { write(1, 7); });
  disk.submit([] { sleep(); }).get();
}
