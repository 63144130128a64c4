// A record or a number that code out of view has filled in is unknown, so the
// branch that tests it is followed.
// RUN: %check_pooltidy %s
#include "../checks/Inputs/pool.h"
#include <cstdio>
#include <cstring>
#include <iostream>

struct Header {
  int kind, length;
};

int main(int, char **argv) {
  Pool pool(1);
  Header read{}, streamed{}, copied{};
  int scanned = 0;
  std::fread(&read, sizeof read, 1, stdin);
  std::cin.read(reinterpret_cast<char *>(&streamed), sizeof streamed);
  std::memcpy(&copied, argv[1], sizeof copied);
  std::sscanf(argv[1], "%d", &scanned);
  if (read.kind == 2)
    pool.post([&] { pool.submit([] {}).get(); });
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [pool-nested-wait]
  if (streamed.kind == 2)
    pool.post([&] { pool.submit([] {}).get(); });
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [pool-nested-wait]
  if (copied.length > 0)
    pool.post([&] { pool.submit([] {}).get(); });
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [pool-nested-wait]
  if (scanned == 2)
    pool.post([&] { pool.submit([] {}).get(); });
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [pool-nested-wait]
}
