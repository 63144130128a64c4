// Directory connections in a table of slots with busy flags, checked out by index.
#pragma once
#include <condition_variable>
#include <mutex>
#include <vector>
#include <thread>

class Directory {
public:
  explicit Directory(int slots) : slots_(slots) {}
  int checkOut() {
    std::unique_lock lock(mutex_);
    for (;;) {
      for (std::size_t i = 0; i < slots_.size(); ++i)
        if (!slots_[i].busy) { slots_[i].busy = true; return i; }
      vacated_.wait(lock);
    }
  }
  void checkIn(int slot) {
    std::lock_guard lock(mutex_);
    slots_[slot].busy = false;
    vacated_.notify_one();
  }
  void search(int slot) { ++slots_[slot].searches; std::this_thread::sleep_for(std::chrono::milliseconds(300)); }

private:
  struct Slot { bool busy = false; int searches = 0; };
  std::mutex mutex_;
  std::condition_variable vacated_;
  std::vector<Slot> slots_;
};
