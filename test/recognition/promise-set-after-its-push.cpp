// The writer waits for a result whose task was queued before the writer's own item, so main is past it.
// RUN: %check_pooltidy %s
// RUN: %finishes %s
#include "../checks/Inputs/pool.h"

class Outbox {
public:
  void push(std::future<void> result) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return results_.size() < 2; });
    results_.push_back(std::move(result));
    changed_.notify_all();
  }
  std::future<void> pop() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return !results_.empty(); });
    std::future<void> result = std::move(results_.front());
    results_.pop_front();
    changed_.notify_all();
    return result;
  }

private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::future<void>> results_;
};

int main() {
  Pool pool(2);
  Outbox outbox;
  std::jthread writer([&] {
    for (;;) {
      std::future<void> result = outbox.pop();
      if (!result.valid())
        return;
      result.get();
    }
  });
  for (int i = 0; i < 10; ++i)
    outbox.push(pool.submit([] {}));
  for (int i = 0; i < 10; ++i)
    outbox.push(pool.submit([] {}));
  outbox.push({});
}
