// A string that is made of bytes from a file may equal any text.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "../checks/Inputs/pool.h"
#include <cstdio>
#include <string>

static bool isArchive(std::FILE *file) {
  char buffer[5];
  const size_t length = std::fread(buffer, 1, sizeof buffer, file);
  return std::string(buffer, length) == "MAGIC";
}

int main() {
  std::FILE *file = std::tmpfile();
  std::fputs("MAGIC and the rest", file);
  std::rewind(file);
  Pool pool(1);
  if (isArchive(file))
    pool.post([&] { pool.submit([] {}).get(); });
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [pool-nested-wait]
}
