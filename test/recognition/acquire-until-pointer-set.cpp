// Two tasks each hold one of two links, and go round until they have another.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "../checks/Inputs/pool.h"
#include <latch>

struct Link {};

class Links {
public:
  explicit Links(int count) {
    while (count--)
      idle_.push_back(new Link);
  }

  Link *take() {
    std::unique_lock lock(mutex_);
    Link *link = nullptr;
    while (!link) {
      if (idle_.empty()) {
        returned_.wait(lock);
      } else {
        link = idle_.back();
        idle_.pop_back();
      }
    }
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
  std::vector<Link *> idle_;
};

int main() {
  Links links(2);
  std::latch both_hold_one(2);
  Pool pool(2);
  for (int i = 0; i < 2; ++i)
    pool.post([&] {
      Link *outer = links.take();
      both_hold_one.arrive_and_wait();
      Link *inner = links.take();
      // CHECK: :[[@LINE-1]]:{{.*}} warning: 'links' has 2 connections, but 2 threads holding 2 each need 3 [pool-undersized-connections]
      links.give(inner);
      links.give(outer);
    });
}
