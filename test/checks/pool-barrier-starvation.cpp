// RUN: %check_pooltidy %s
// RUN: %finishes %s

#include "Inputs/pool.h"
#include "Inputs/scenarios.h"
#include <barrier>
#include <latch>

void more_parties_than_threads() {
  std::barrier step(4);
  Pool pool(3);
  for (int i = 0; i < 4; ++i)
    pool.post([&] { step.arrive_and_wait(); });
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 4 tasks must meet here, but 'pool' has 3 threads{{.*}} [pool-barrier-starvation]
  // CHECK: note: tasks submitted to 'pool' here
  // CHECK: :[[@LINE-6]]:{{.*}} note: 'step' expects 4 arrivals
}

void as_many_parties_as_threads() {
  std::barrier step(4);
  Pool pool(4);
  for (int i = 0; i < 4; ++i)
    pool.post([&] { step.arrive_and_wait(); });
}

// These tasks both signal and wait, and that is not also a nested wait.
void latch_counted_down_then_awaited() {
  std::latch ready(3);
  Pool pool(2);
  for (int i = 0; i < 3; ++i)
    pool.post([&] {
      ready.count_down();
      ready.wait();
      // CHECK: :[[@LINE-1]]:{{.*}} warning: 3 tasks must meet here, but 'pool' has 2 threads{{.*}} [pool-barrier-starvation]
    });
}

void tasks_arrive_without_waiting() {
  std::latch done(8);
  Pool pool(2);
  for (int i = 0; i < 8; ++i)
    pool.post([&] { done.count_down(); });
  done.wait();
}

class Rendezvous {
public:
  explicit Rendezvous(int parties) : parties_(parties) {}

  void meet() {
    std::unique_lock lock(mutex_);
    ++arrived_;
    changed_.notify_all();
    changed_.wait(lock, [this] { return arrived_ >= parties_; });
  }

private:
  std::mutex mutex_;
  std::condition_variable changed_;
  int parties_, arrived_ = 0;
};

void home_made_rendezvous() {
  Rendezvous replicas(3);
  Pool pool(2);
  for (int i = 0; i < 3; ++i)
    pool.post([&] { replicas.meet(); });
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 3 tasks must meet here, but 'pool' has 2 threads{{.*}} [pool-barrier-starvation]
}

void home_made_rendezvous_fits() {
  Rendezvous replicas(3);
  Pool pool(3);
  for (int i = 0; i < 3; ++i)
    pool.post([&] { replicas.meet(); });
}

void parties_derive_from_the_size() {
  Pool pool(at_run_time(3));
  auto step = std::make_shared<std::barrier<>>(pool.width());
  for (int i = 0; i < pool.width(); ++i)
    pool.post([step] { step->arrive_and_wait(); });
}

void one_more_than_an_unknown_size() {
  const int threads = at_run_time(3);
  std::barrier step(threads + 1);
  Pool pool(threads);
  for (int i = 0; i < threads + 1; ++i)
    pool.post([&] { step.arrive_and_wait(); });
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}must meet here, but 'pool' has{{.*}} [pool-barrier-starvation]
}

void one_party_is_outside_the_pool() {
  std::barrier step(4);
  Pool pool(3);
  for (int i = 0; i < 3; ++i)
    pool.post([&] { step.arrive_and_wait(); });
  step.arrive_and_wait();
}

void parties_on_two_pools() {
  std::barrier step(2);
  Pool audio(1), video(1);
  audio.post([&] { step.arrive_and_wait(); });
  video.post([&] { step.arrive_and_wait(); });
}

int main() {
  HANGS(more_parties_than_threads);
  FINISHES(as_many_parties_as_threads);
  HANGS(latch_counted_down_then_awaited);
  FINISHES(tasks_arrive_without_waiting);
  HANGS(home_made_rendezvous);
  FINISHES(home_made_rendezvous_fits);
  FINISHES(parties_derive_from_the_size);
  HANGS(one_more_than_an_unknown_size);
  FINISHES(one_party_is_outside_the_pool);
  FINISHES(parties_on_two_pools);
  return verdict();
}
