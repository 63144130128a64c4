// Costly code around the tasks changes no verdict.
// RUN: %exits 1 %pooltidy check --verbose %s -- -std=c++20 > %t.out 2> %t.err
// RUN: cat %t.out %t.err | FileCheck %s --implicit-check-not=warning: --implicit-check-not=remark:
#include <condition_variable>
#include <deque>
#include <functional>
#include <latch>
#include <thread>

#define FOUR(x) x x x x
volatile int sink;
int unknown();
void padding() { FOUR(FOUR(FOUR(FOUR(FOUR(FOUR(FOUR(sink = sink + 1;))))))) }

class Pool {
public:
  explicit Pool(int threads) {
    for (int i = 0; i < threads; ++i)
      std::thread([this] { for (;;) take()(); }).detach();
  }
  void post(std::function<void()> job) {
    std::lock_guard lock(mutex_);
    jobs_.push_back(job);
    filled_.notify_one();
  }
  std::function<void()> take() {
    std::unique_lock lock(mutex_);
    filled_.wait(lock, [this] { return !jobs_.empty(); });
    auto job = jobs_.front();
    jobs_.pop_front();
    return job;
  }

private:
  std::mutex mutex_;
  std::condition_variable filled_;
  std::deque<std::function<void()>> jobs_;
};

Pool single(1), sized(unknown());

// It could post, and is costly, but never does. Stepping over it is no limit.
void log(bool is_urgent) {
  FOUR(FOUR(FOUR(FOUR(sink = sink + 1;))))
  if (is_urgent)
    single.post([] {});
}

template <int Depth> void descend(std::latch &done) {
  FOUR(FOUR(sink = sink + 1;))
  if constexpr (Depth == 0)
    done.wait();
  else
    descend<Depth - 1>(done);
}

// That it has done nothing for one class says nothing about the next.
struct Suite {
  virtual void body() {}
  void run() {
    FOUR(FOUR(FOUR(FOUR(sink = sink + 1;))))
    body();
  }
};

struct Faulty : Suite {
  void body() override {
    single.post([] {
      std::latch done(1);
      single.post([&] { done.count_down(); });
      done.wait();
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'single' (1 thread) waits
    });
  }
};

// What ends this loop is in a call that is not followed.
int filled = 0;
void advance();
void fill() {
  ++filled;
  while (filled < 100)
    advance();
}

int main() {
  single.post(fill);
  single.post(fill);
  FOUR(FOUR(log(false); log(false); Suite().run();))
  Faulty().run();

  // An unknown number is no defence, however large the program.
  const int parties = unknown();
  std::latch meeting(parties);
  for (int i = 0; i < parties; ++i)
    sized.post([&] { meeting.arrive_and_wait(); });
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: an unknown number of tasks must meet here

  sized.post([&] { descend<40>(meeting); });
  // CHECK: 3 of 3 waits checked, 0 undecided
}
