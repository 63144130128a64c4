// An empty item is queued and then filled in, under one lock. Each task runs
// only its own function, so the one that waits is counted once.
// RUN: %check_pooltidy %s
// RUN: %finishes %s
#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <vector>

class Background {
public:
  explicit Background(int threads) {
    for (int i = 0; i < threads; ++i)
      workers_.emplace_back([this] { serve(); });
  }
  ~Background() {
    {
      std::lock_guard lock(mutex_);
      closing_ = true;
    }
    changed_.notify_all();
    for (std::thread &worker : workers_)
      worker.join();
  }
  void schedule(std::function<void()> function) {
    std::lock_guard lock(mutex_);
    items_.push_back(Item());
    items_.back().function = std::move(function);
    changed_.notify_one();
  }

private:
  struct Item {
    void *tag = nullptr;
    std::function<void()> function;
  };
  void serve() {
    for (;;) {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [this] { return closing_ || !items_.empty(); });
      if (items_.empty())
        return;
      auto function = std::move(items_.front().function);
      items_.pop_front();
      lock.unlock();
      function();
    }
  }
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Item> items_;
  bool closing_ = false;
  std::vector<std::thread> workers_;
};

int main() {
  std::promise<void> flushed, compacted;
  Background pool(2);
  for (int file = 0; file < 10; ++file)
    pool.schedule([] {});
  pool.schedule([&] {
    pool.schedule([&] { flushed.set_value(); });
    flushed.get_future().wait();
    compacted.set_value();
  });
  compacted.get_future().wait();
}
