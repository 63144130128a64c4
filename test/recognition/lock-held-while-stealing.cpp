// Unlocking whichever lane was searched does not release the mutex that a
// helping wait is under.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include <atomic>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

class Lanes {
public:
  explicit Lanes(int count) : lanes_(count) {
    for (int i = 0; i < count; ++i)
      threads_.emplace_back([this] { helpUntil(closing_); });
  }
  ~Lanes() { closing_ = true; }
  void post(std::function<void()> job) {
    Lane &lane = lanes_[next_++ % lanes_.size()];
    std::lock_guard lock(lane.mutex);
    lane.jobs.push_back(std::move(job));
  }
  void helpUntil(const std::atomic<bool> &done) {
    while (!done)
      if (std::function<void()> job = steal())
        job();
      else
        std::this_thread::yield();
  }

private:
  struct Lane {
    std::mutex mutex;
    std::deque<std::function<void()>> jobs;
  };
  std::function<void()> steal() {
    for (size_t i = 0; i < lanes_.size(); ++i) {
      Lane &lane = lanes_[(next_ + i) % lanes_.size()];
      std::lock_guard lock(lane.mutex);
      if (lane.jobs.empty())
        continue;
      std::function<void()> job = std::move(lane.jobs.front());
      lane.jobs.pop_front();
      return job;
    }
    return {};
  }
  std::vector<Lane> lanes_;
  std::atomic<unsigned> next_ = 0;
  std::atomic<bool> closing_ = false;
  std::vector<std::jthread> threads_;
};

int main() {
  std::mutex cache;
  std::atomic<int> left = 8;
  Lanes pool(2);
  for (int i = 0; i < 8; ++i)
    pool.post([&] {
      std::lock_guard lock(cache);
      std::this_thread::sleep_for(std::chrono::milliseconds(150));
      std::atomic<bool> filled = false;
      pool.post([&] { filled = true; });
      pool.helpUntil(filled);
      // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cache' is held {{.*}} [pool-lock-across-wait]
      --left;
    });
  while (left > 0)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
}
