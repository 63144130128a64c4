// A task of another pool asks whether it is on the loop's thread, and rightly
// hears that it is not.
// RUN: %check_pooltidy %s
// RUN: %finishes %s
#include "../checks/Inputs/pool.h"
#include "Inputs/channel.h"

class Loop;
static thread_local Loop *current_loop = nullptr;

class Loop {
public:
  ~Loop() {
    pending_.close();
    thread_.join();
  }
  void post(std::function<void()> work) { pending_.push(std::move(work)); }
  void dispatch(std::function<void()> work) {
    if (current_loop == this)
      work();
    else
      post(std::move(work));
  }

private:
  void run() {
    current_loop = this;
    for (std::function<void()> work; pending_.pop(work);)
      work();
  }
  Channel<std::function<void()>> pending_;
  std::thread thread_{[this] { run(); }};
};

int main() {
  int progress = 0;
  Pool disk(2);
  Loop loop;
  for (int i = 0; i < 8; ++i)
    loop.post([&] {
      disk.submit([&] { loop.dispatch([&] { ++progress; }); }).get();
    });
}
