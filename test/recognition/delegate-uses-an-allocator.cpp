// The queue's item is a home-made delegate that keeps its callable in memory
// from an allocator.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "Inputs/channel.h"
#include <future>
#include <memory>
#include <thread>

class Delegate {
public:
  Delegate() = default;
  template <class F> static Delegate of(F callable) {
    using Traits = std::allocator_traits<std::allocator<F>>;
    std::allocator<F> allocator;
    F *stored = Traits::allocate(allocator, 1);
    Traits::construct(allocator, stored, std::move(callable));
    return Delegate(stored, [](void *erased) {
      F *stored = static_cast<F *>(erased);
      (*stored)();
      std::allocator<F> allocator;
      Traits::destroy(allocator, stored);
      Traits::deallocate(allocator, stored, 1);
    });
  }
  void runOnce() { run_(stored_); }

private:
  Delegate(void *stored, void (*run)(void *)) : stored_(stored), run_(run) {}
  void *stored_ = nullptr;
  void (*run_)(void *) = nullptr;
};

int main() {
  Channel<Delegate> jobs;
  std::jthread worker([&] {
    for (Delegate job; jobs.pop(job);)
      job.runOnce();
  });
  jobs.push(Delegate::of([&] {
    std::promise<void> done;
    jobs.push(Delegate::of([&] { done.set_value(); }));
    done.get_future().wait();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [pool-nested-wait]
    jobs.close();
  }));
}
