// The pool limits the list of connections that are out, and has no count.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include "../checks/Inputs/pool.h"
#include "../checks/Inputs/scenarios.h"
#include <list>

struct Connection {};

class Source {
public:
  Connection *open() {
    std::unique_lock lock(mutex_);
    while (lent_.size() >= 2)
      returned_.wait(lock);
    lent_.push_back(new Connection);
    return lent_.back();
  }
  void close(Connection *done) {
    std::lock_guard lock(mutex_);
    lent_.remove(done);
    delete done;
    returned_.notify_one();
  }

private:
  std::mutex mutex_;
  std::condition_variable returned_;
  std::list<Connection *> lent_;
};

int main() {
  Source source;
  Pool pool(2);
  for (int order = 0; order < 4; ++order)
    pool.post([&] {
      Connection *outer = source.open();
      work();
      Connection *inner = source.open();
      // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [pool-undersized-connections]
      source.close(inner);
      source.close(outer);
    });
}
