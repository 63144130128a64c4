// Only the overload for the alternative that a variant holds is run.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "../checks/Inputs/pool.h"
#include <variant>

template <class... Cases> struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <class... Cases> Overloaded(Cases...) -> Overloaded<Cases...>;

struct Ping {};
struct Flush {};
using Command = std::variant<Ping, Flush>;

int main() {
  Pool pinged(1), flushed(1);
  auto handle = [](Pool &pool, Command command) {
    auto ping = [](Ping) {};
    auto flush = [&](Flush) { pool.submit([] {}).get(); };
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'flushed' (1 thread) waits
    std::visit(Overloaded{ping, flush}, command);
  };
  pinged.submit([&] { handle(pinged, Ping{}); }).get();
  flushed.submit([&] { handle(flushed, Flush{}); }).get();
}
