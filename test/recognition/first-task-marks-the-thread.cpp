// The first task points a thread-local at the owner of its only thread. That is
// the thread's identity, and later calls from that thread run inline.
// RUN: %check_pooltidy %s
// RUN: %finishes %s
#include "Inputs/crew.h"

class Thread {
public:
  Thread() { crew_.ask([this] { return (current_ = this), 0; }).take(); }
  void call(std::function<int()> job) {
    if (current_ == this)
      job();
    else
      crew_.ask(job).take();
  }

private:
  static inline thread_local Thread *current_ = nullptr;
  Crew crew_{1};
};

int main() {
  Thread network;
  network.call([&] { return network.call([] { return 0; }), 0; });
}
