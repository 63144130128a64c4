// The job drops the last reference, and the destructor waits for a close job on
// the same crew.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "Inputs/crew.h"
#include <memory>

class File {
public:
  explicit File(Crew &io) : io_(io) {}
  ~File() { io_.ask([] { return 0; }).take(); }
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'io' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
private:
  Crew &io_;
};
int main() {
  Crew io(1);
  auto file = std::make_unique<File>(io);
  auto closed = io.ask([&file] {
    file.reset();
    return true;
  });
  return closed.take() ? 0 : 2;
}
