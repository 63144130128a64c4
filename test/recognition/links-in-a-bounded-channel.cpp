// A bounded channel waits at both ends. Only taking from it is an acquire.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include <condition_variable>
#include <deque>
#include <mutex>

class Links {
public:
  void put(int link) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return idle_.size() < 1; });
    idle_.push_back(link);
    changed_.notify_all();
  }
  int take() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return !idle_.empty(); });
    const int link = idle_.front();
    idle_.pop_front();
    changed_.notify_all();
    return link;
  }

private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<int> idle_;
};

static void inTurn() {
  Links links;
  links.put(1);
  links.take();
  links.put(2);
  links.take();
}

static void nested() {
  Links links;
  links.put(1);
  const int outer = links.take();
  const int inner = links.take();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'links' has 1 connection, but 1 thread holding 2 needs 2 [pool-undersized-connections]
  links.put(inner);
  links.put(outer);
}

int main() {
  inTurn();
  nested();
}
