// Checking and using a connection calls it, but it goes back to the idle list.
// RUN: %check_pooltidy %s
// RUN: %pooltidy pools %s -- -std=c++20 2>&1 | FileCheck %s --check-prefix=POOLS
// RUN: %finishes %s
// POOLS: ; 0 pools;
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

struct Link {
  virtual ~Link() = default;
  virtual bool isOpen() { return true; }
  void operator()(const char *) {}
};

template <class T> struct NotNull {
  std::shared_ptr<T> to;
};

static std::mutex mutex;
static std::vector<NotNull<Link>> idle;

static std::shared_ptr<Link> borrow() {
  std::lock_guard lock(mutex);
  while (!idle.empty()) {
    NotNull<Link> last = idle.back();
    idle.pop_back();
    if (last.to->isOpen())
      return last.to;
  }
  return std::make_shared<Link>();
}

static void query() {
  std::shared_ptr<Link> link = borrow();
  (*link)("select");
  std::lock_guard lock(mutex);
  idle.push_back({link});
}

int main() {
  std::jthread first(query), second(query);
}
