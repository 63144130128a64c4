// Six tasks and main meet at a barrier, on four workers whose queue is behind a
// shared_ptr.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "Inputs/channel.h"
#include <functional>
#include <memory>
#include <thread>
#include <vector>

class Workers {
public:
  explicit Workers(size_t count) {
    for (size_t i = 0; i < count; ++i)
      threads_.emplace_back([jobs = jobs_] {
        for (std::function<void()> job; jobs->pop(job);)
          job();
      });
  }
  ~Workers() { jobs_->close(); }
  void post(std::function<void()> job) { jobs_->push(std::move(job)); }

private:
  using Jobs = Channel<std::function<void()>>;
  std::shared_ptr<Jobs> jobs_ = std::make_shared<Jobs>();
  std::vector<std::jthread> threads_;
};

class Barrier {
public:
  explicit Barrier(size_t parties) : parties_(parties) {}
  void meet() {
    std::unique_lock lock(mutex_);
    const size_t round = round_;
    if (++here_ < parties_) {
      while (round == round_)
        passed_.wait(lock);
      return;
    }
    here_ = 0;
    ++round_;
    passed_.notify_all();
  }

private:
  std::mutex mutex_;
  std::condition_variable passed_;
  size_t here_ = 0, round_ = 0, parties_;
};

int main() {
  Workers pool(4);
  auto barrier = std::make_shared<Barrier>(7);
  for (int i = 0; i < 6; ++i)
    pool.post([barrier] { barrier->meet(); });
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 6 tasks must meet here, but 'pool' has 4 threads [pool-barrier-starvation]
  barrier->meet();
}
