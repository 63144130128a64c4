// The worker notes its identity before its loop, so a call that one of its jobs
// makes is run in place.
// RUN: %check_pooltidy %s
// RUN: %finishes %s
#include "Inputs/channel.h"
#include <atomic>
#include <functional>
#include <future>
#include <thread>

class Loop {
public:
  ~Loop() { jobs_.close(); }

  void call(std::function<void()> job) {
    if (std::this_thread::get_id() == owner_.load())
      return job();
    std::promise<void> done;
    jobs_.push([&] {
      job();
      done.set_value();
    });
    done.get_future().wait();
  }

private:
  void serve() {
    owner_ = std::this_thread::get_id();
    for (std::function<void()> job; jobs_.pop(job);)
      job();
  }

  Channel<std::function<void()>> jobs_;
  std::atomic<std::thread::id> owner_;
  std::jthread worker_{[this] { serve(); }};
};

int main() {
  Loop loop;
  loop.call([&] { loop.call([] {}); });
}
