// A pool of a C library's handles, as applications write it: each is opened
// unless that fails, and null is never put back.
#pragma once
#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <queue>

class Handles {
public:
  explicit Handles(int count) {
    for (int i = 0; i < count; ++i)
      if (std::FILE *handle = std::tmpfile(); handle && !std::ferror(handle))
        idle_.push(handle);
  }
  std::FILE *take() {
    std::unique_lock lock(mutex_);
    while (idle_.empty())
      returned_.wait(lock);
    std::FILE *handle = idle_.front();
    idle_.pop();
    return handle;
  }
  void give(std::FILE *handle) {
    if (!handle)
      return;
    std::lock_guard lock(mutex_);
    idle_.push(handle);
    returned_.notify_one();
  }

private:
  std::mutex mutex_;
  std::condition_variable returned_;
  std::queue<std::FILE *> idle_;
};
