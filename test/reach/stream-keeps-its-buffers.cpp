// A stream's buffers are its own, and no lease of those who write to it.
// RUN: %pooltidy check %options %s -- %flags 2>&1 | FileCheck %s
// CHECK: ; 1 pool; {{.*}} 0 findings
#include "twin.h"
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

acme::Pool pool(2);

struct Buffer {
  unsigned used = 0;
};

class Stream {
  std::mutex writing, mutex;
  std::condition_variable changed;
  std::vector<Buffer *> spare{new Buffer, new Buffer}, full;
  Buffer *current = nullptr;

public:
  void append(const char *, unsigned size) {
    std::lock_guard alone(writing);
    while (size > 0) {
      std::unique_lock held(mutex);
      if (!current) {
        changed.wait(held, [&] { return !spare.empty(); });
        current = spare.back();
        spare.pop_back();
      }
      const unsigned taken = rand();
      size -= taken;
      if ((current->used += taken) > 4096) {
        full.push_back(current);
        current = nullptr;
      }
    }
  }
  void flush() {
    std::lock_guard held(mutex);
    if (full.empty())
      return;
    spare.push_back(new Buffer);
    full.pop_back();
    changed.notify_one();
  }
} stream;

int main() {
  for (int i = 0; i < 8; ++i)
    pool.submit([] {
      stream.append("head", rand());
      stream.append("body", rand());
      stream.flush();
    });
  std::jthread back([] {
    for (;;)
      stream.flush();
  });
}
