// Spare links are chained to each other, and whoever finds none sleeps and
// tries again. Two tasks each hold one of two, and want another.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "../checks/Inputs/pool.h"
#include "../checks/Inputs/scenarios.h"

struct Link {
  Link *next = nullptr;
};

class Links {
public:
  explicit Links(int count) {
    for (int i = 0; i < count; ++i)
      give(new Link);
  }

  Link *take() {
    for (std::chrono::milliseconds pause(1);; pause *= 2) {
      {
        std::lock_guard lock(mutex_);
        if (Link *link = spare_) {
          spare_ = link->next;
          return link;
        }
      }
      std::this_thread::sleep_for(pause);
    }
  }

  void give(Link *link) {
    std::lock_guard lock(mutex_);
    link->next = spare_;
    spare_ = link;
  }

private:
  std::mutex mutex_;
  Link *spare_ = nullptr;
};

int main() {
  Links links(2);
  Pool pool(2);
  for (int i = 0; i < 2; ++i)
    pool.post([&] {
      Link *outer = links.take();
      work();
      Link *inner = links.take();
      // CHECK: :[[@LINE-1]]:{{.*}} warning: 'links' has 2 connections, but 2 threads holding 2 each need 3 [pool-undersized-connections]
      links.give(inner);
      links.give(outer);
    });
}
