// A pool that is tried again after a pause blocks as surely as any other.
// RUN: %check_pooltidy %s
// RUN: %finishes %s

#include "../checks/Inputs/pool.h"
#include "../checks/Inputs/scenarios.h"

struct Link {};

class Links {
public:
  explicit Links(int count) {
    while (count--)
      idle_.push_back(new Link);
  }

  Link *take() {
    for (std::chrono::milliseconds pause(1);; pause *= 2) {
      if (Link *link = try_take())
        return link;
      std::this_thread::sleep_for(pause);
    }
  }

  Link *try_take() {
    std::lock_guard lock(mutex_);
    if (idle_.empty())
      return nullptr;
    Link *link = idle_.back();
    idle_.pop_back();
    return link;
  }

  void give(Link *link) {
    std::lock_guard lock(mutex_);
    idle_.push_back(link);
  }

private:
  std::mutex mutex_;
  std::vector<Link *> idle_;
};

void two_each_of_two() {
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

void two_each_of_three() {
  Links links(3);
  Pool pool(2);
  for (int i = 0; i < 2; ++i)
    pool.post([&] {
      Link *outer = links.take();
      work();
      Link *inner = links.take();
      links.give(inner);
      links.give(outer);
    });
}

void gives_up_on_the_second() {
  Links links(2);
  Pool pool(2);
  for (int i = 0; i < 2; ++i)
    pool.post([&] {
      Link *outer = links.take();
      for (int tries = 0; tries < 3; ++tries) {
        work();
        if (Link *inner = links.try_take()) {
          links.give(inner);
          break;
        }
      }
      links.give(outer);
    });
}

int main() {
  HANGS(two_each_of_two);
  FINISHES(two_each_of_three);
  FINISHES(gives_up_on_the_second);
  return verdict();
}
