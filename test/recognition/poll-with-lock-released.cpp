// The pool's own mutex is let go between polls, so it limits nobody.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include <mutex>
#include <thread>
#include <vector>

using namespace std::chrono_literals;

class Sessions {
public:
  explicit Sessions(int size) {
    for (int id = 0; id < size; ++id)
      free_.push_back(id);
  }
  int lease() {
    std::unique_lock lock(mutex_);
    while (free_.empty()) {
      lock.unlock();
      std::this_thread::sleep_for(2ms);
      lock.lock();
    }
    int id = free_.back();
    free_.pop_back();
    return id;
  }
  void give_back(int id) {
    std::lock_guard lock(mutex_);
    free_.push_back(id);
  }

private:
  std::mutex mutex_;
  std::vector<int> free_;
};

int main() {
  Sessions sessions(2);
  std::vector<std::jthread> threads;
  for (int i = 0; i < 2; ++i)
    threads.emplace_back([&] {
      int outer = sessions.lease();
      std::this_thread::sleep_for(500ms);
      int inner = sessions.lease();
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'sessions' has 2 connections, but 2 threads holding 2 each need 3
      sessions.give_back(inner);
      sessions.give_back(outer);
    });
}
