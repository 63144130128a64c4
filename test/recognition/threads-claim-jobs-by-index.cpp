// Two threads claim the jobs of a vector by index, and three jobs must meet.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include <atomic>
#include <functional>
#include <latch>
#include <thread>
#include <vector>

class Batch {
public:
  void add(std::function<void()> job) { jobs_.push_back(std::move(job)); }

  void run(int threads) {
    std::atomic<size_t> next = 0;
    std::vector<std::jthread> team;
    for (int i = 0; i < threads; ++i)
      team.emplace_back([&] {
        for (;;) {
          size_t index = next++;
          if (index >= jobs_.size())
            return;
          jobs_[index]();
        }
      });
  }

private:
  std::vector<std::function<void()>> jobs_;
};

int main() {
  std::latch all(3);
  Batch batch;
  for (int i = 0; i < 3; ++i)
    batch.add([&] { all.arrive_and_wait(); });
    // CHECK: :[[@LINE-1]]:{{.*}} warning: 3 tasks must meet here, but 'batch' has 2 threads [pool-barrier-starvation]
  batch.run(2);
}
