// One alternative of a visited command retries a timed wait on its own pool for
// ever.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "Inputs/eventual.h"
#include "Inputs/message_pool.h"
#include <variant>

struct Ping {};
struct Compact { int level; };
struct Handler {
  MessagePool &pool;
  int operator()(Ping) const { return 0; }
  int operator()(Compact command) const {
    auto merged = via(pool, [command] { return command.level; });
    while (!merged.readyWithin(20)) {}
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
    return 0;
  }
};

int main() {
  auto pool = MessagePool::Builder().threads(1).build();
  std::variant<Ping, Compact> command = Compact{2};
  return *via(pool, [&] { return std::visit(Handler{pool}, command); });
}
