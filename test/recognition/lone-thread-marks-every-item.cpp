// One thread goes deeper than there are items, holding one at each level.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
// RUN: %pooltidy check --allow-no-pool %s -- -std=c++20 -DLINKS=4
// RUN: %finishes %s -DLINKS=4
#include <condition_variable>
#include <mutex>
#include <vector>

#ifndef LINKS
#define LINKS 3
#endif

struct Link {
  bool busy = false;
};

class Links {
public:
  explicit Links(size_t count) : all_(count) {}
  Link &borrow() {
    std::unique_lock lock(mutex_);
    for (;; returned_.wait(lock))
      for (Link &each : all_)
        if (!each.busy) {
          each.busy = true;
          return each;
        }
  }
  void giveBack(Link &link) {
    std::lock_guard lock(mutex_);
    link.busy = false;
    returned_.notify_one();
  }

private:
  std::mutex mutex_;
  std::condition_variable returned_;
  std::vector<Link> all_;
};

static void descend(Links &links, int levels) {
  Link &link = links.borrow();
  if (levels > 1)
    descend(links, levels - 1);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'links' has 3 connections, but 1 thread holding 4 needs 4 [pool-undersized-connections]
  links.giveBack(link);
}

int main() {
  Links links(LINKS);
  descend(links, 4);
}
