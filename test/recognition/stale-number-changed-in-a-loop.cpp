// A copy of a thread-local still comes of it after a loop has worked on the
// copy.
// RUN: %check_pooltidy %s
// RUN: %goes_wrong %s
#include "../checks/Inputs/pool.h"
#include <cstdio>

static thread_local int first_line = 1;

static int list(int lines) {
  int number = first_line, printed = 0;
  for (int i = 0; i < lines; ++i) {
    number += number % 2 + 1;
    printed += std::printf("%d\n", number);
  }
  return printed;
}

int main(int argc, char **) {
  Pool pool(1);
  int printed = 0;
  first_line = 1000;
  pool.submit([&] { printed = list(argc + 9); }).get();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [pool-thread-local-lost]
  return printed != 50;
}
