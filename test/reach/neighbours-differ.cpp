// One value stands for a field of all of a container's elements, but two of
// those elements need not be equal.
// RUN: %check_pooltidy %s --whole-program
#include "../checks/Inputs/pool.h"

struct Mark {
  unsigned offset;
};
std::vector<Mark> readMarks();

int main() {
  Pool pool(1);
  const std::vector<Mark> marks = readMarks();
  for (size_t i = 1; i < marks.size(); ++i)
    if (marks[i].offset - marks[i - 1].offset != 0)
      pool.post([&] { pool.submit([] {}).get(); });
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [pool-nested-wait]
}
