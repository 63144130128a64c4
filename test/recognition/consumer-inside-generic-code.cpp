// The task is written inside a function that takes a callable. The finding
// still stands there, and not inside the channel.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "Inputs/crew.h"

template <class Handler>
static void subscribe(Crew &crew, Channel<int> &inbox, Handler handle) {
  crew.give([&inbox, handle] {
    for (int message = 0; inbox.pop(message);)
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}}'crew' (1 thread)
      handle(message);
  });
}

int main() {
  Channel<int> inbox;
  Crew crew(1);
  subscribe(crew, inbox, [](int) {});
  crew.ask([] { return 0; }).take();
  inbox.close();
}
