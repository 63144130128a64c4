// A library with no source calls back with the address that it was given
// earlier, and so ends the wait. Only the way to fail needs the pool.
// RUN: %pooltidy check --verbose %s -- %flags 2>&1 | FileCheck %s --implicit-check-not=warning:
#include "../checks/Inputs/pool.h"

extern "C" void stack_start(void (*onOutput)(void *address));
extern "C" void stack_register(void *address);

class Transport {
public:
  Transport() { stack_register(this); }
  static void onOutput(void *address) {
    static_cast<Transport *>(address)->markWritten();
  }
  void fail() {
    std::lock_guard lock(mutex_);
    failed_ = true;
    changed_.notify_all();
  }
  void receive() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return written_ || failed_; });
  }

private:
  void markWritten() {
    std::lock_guard lock(mutex_);
    written_ = true;
    changed_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  bool written_ = false, failed_ = false;
};

int main() {
  stack_start(Transport::onOutput);
  Transport link, spare;
  Pool pool(1);
  pool.post([&] { link.receive(); });
  // CHECK: remark: undecided wait: a callback may end it
  pool.post([&] { link.fail(); });

  // The same holds for a thread outside the pool, which waits under a lock.
  std::mutex state;
  Pool other(1);
  std::lock_guard lock(state);
  other.post([&] {
    std::lock_guard inner(state);
    spare.fail();
  });
  spare.receive();
}
