// A team keeps one body, and runs it once for each number that a member draws.
// Four runs must meet, and there are two members.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include <condition_variable>
#include <functional>
#include <latch>
#include <mutex>
#include <thread>
#include <vector>

class Team {
public:
  explicit Team(int members) {
    for (int i = 0; i < members; ++i)
      members_.emplace_back([this] { serve(); });
  }

  void run(int count, std::function<void(int)> body) {
    std::unique_lock lock(mutex_);
    body_ = std::move(body);
    next_ = done_ = 0;
    count_ = count;
    changed_.notify_all();
    changed_.wait(lock, [this] { return done_ == count_; });
  }

private:
  void serve() {
    for (;;) {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [this] { return next_ < count_; });
      int ticket = next_++;
      lock.unlock();
      body_(ticket);
      lock.lock();
      ++done_;
      changed_.notify_all();
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::function<void(int)> body_;
  int next_ = 0, count_ = 0, done_ = 0;
  std::vector<std::jthread> members_;
};

int main() {
  std::latch all(4);
  Team team(2);
  team.run(4, [&](int) { all.arrive_and_wait(); });
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 4 tasks must meet here, but 'team' has 2 threads [pool-barrier-starvation]
}
