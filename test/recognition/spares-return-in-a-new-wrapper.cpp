// A server's loop takes a connection and calls its virtual method, as a worker
// does with a task. A guard hands it back in another wrapper, so it is a lease.
// RUN: %check_pooltidy %s --whole-program
// RUN: %hangs %s
#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

struct Connection {
  virtual ~Connection() = default;
  virtual bool isGood() const { return true; }
};

struct Spare {
  std::shared_ptr<Connection> link;
};

/// Stands for a registry of connections in another library.
std::shared_ptr<Connection> refreshed(std::shared_ptr<Connection>);
#ifndef __clang_analyzer__
std::shared_ptr<Connection> refreshed(std::shared_ptr<Connection> link) {
  return link;
}
#endif

static std::mutex mutex;
static std::condition_variable returned;
static std::vector<Spare> spares;

class Handle {
public:
  Handle() {
    std::unique_lock lock(mutex);
    returned.wait(lock, [] { return !spares.empty(); });
    link_ = spares.back().link;
    spares.pop_back();
    link_->isGood();
  }
  ~Handle() {
    std::lock_guard lock(mutex);
    spares.push_back({refreshed(link_)});
    returned.notify_one();
  }

private:
  std::shared_ptr<Connection> link_;
};

int main() {
  spares.push_back({std::make_shared<Connection>()});
  std::thread([] {
    for (;;) {
      Handle command;
      Handle lookup;
      // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [pool-undersized-connections]
    }
  }).join();
}
