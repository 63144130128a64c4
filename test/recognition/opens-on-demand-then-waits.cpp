// Whether another link may be opened is tested once, before the wait for an idle one.
// RUN: %check_pooltidy %s
// RUN: %finishes %s
#include "../checks/Inputs/pool.h"
#include "../checks/Inputs/scenarios.h"

struct Link {};

class Links {
public:
  explicit Links(int most) : most_(most) {}
  Link *take() {
    std::unique_lock lock(mutex_);
    if (idle_.empty()) {
      if (opened_ < most_) {
        ++opened_;
        return new Link;
      }
      returned_.wait(lock, [this] { return !idle_.empty(); });
    }
    Link *link = idle_.front();
    idle_.pop_front();
    return link;
  }
  void give(Link *link) {
    std::lock_guard lock(mutex_);
    idle_.push_back(link);
    returned_.notify_one();
  }

private:
  std::mutex mutex_;
  std::condition_variable returned_;
  std::deque<Link *> idle_;
  int opened_ = 0;
  const int most_;
};

static void tooFew() {
  Links links(2);
  Pool pool(2);
  for (int i = 0; i < 2; ++i)
    pool.post([&] {
      Link *first = links.take();
      work();
      links.give(links.take());
      // CHECK: :[[@LINE-1]]:{{.*}} warning: 'links' has 2 connections, but {{.*}} [pool-undersized-connections]
      links.give(first);
    });
}

static void enough() {
  Links links(3);
  Pool pool(2);
  for (int i = 0; i < 2; ++i)
    pool.post([&] {
      Link *first = links.take();
      work();
      links.give(links.take());
      links.give(first);
    });
}

int main() {
  HANGS(tooFew);
  FINISHES(enough);
  return verdict();
}
