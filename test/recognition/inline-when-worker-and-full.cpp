// A worker that finds the queue full runs the job itself, so only outsiders
// wait for room.
// RUN: %check_pooltidy %s
// RUN: %check_pooltidy %s -- -DNO_SECOND_TEST
// RUN: %finishes %s
// If the lock is dropped between the two tests, the queue may have filled.
// RUN: %check_pooltidy %s --check-prefixes=RELOCKED -- -DRELOCKS
#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>
class Pool;
thread_local Pool *current = nullptr;
class Pool {
public:
  explicit Pool(size_t limit) : limit_(limit), worker_([this] { work(); }) {}
  ~Pool() {
    { std::lock_guard lock(mutex_); closed_ = true; }
    filled_.notify_all();
    worker_.join();
  }
  void post(std::function<void()> job) {
    std::unique_lock lock(mutex_);
    if (current == this && jobs_.size() >= limit_) {
      lock.unlock();
      return job();
    }
#ifdef RELOCKS
    lock.unlock();
    lock.lock();
#endif
#ifndef NO_SECOND_TEST
    if (jobs_.size() >= limit_)
#endif
      emptied_.wait(lock, [this] { return closed_ || jobs_.size() < limit_; });
    jobs_.push_back(std::move(job));
    filled_.notify_one();
  }
private:
  void work() {
    current = this;
    for (;;) {
      std::unique_lock lock(mutex_);
      filled_.wait(lock, [this] { return closed_ || !jobs_.empty(); });
      if (jobs_.empty()) return;
      auto job = std::move(jobs_.front());
      jobs_.pop_front();
      emptied_.notify_one();
      lock.unlock();
      job();
    }
  }
  std::mutex mutex_;
  std::condition_variable filled_, emptied_;
  std::deque<std::function<void()>> jobs_;
  size_t limit_;
  bool closed_ = false;
  std::thread worker_;
};
int main(int argc, char **) {
  Pool pool(10);
  std::promise<void> done;
  pool.post([&] {
    for (int i = 0; i < 100 * argc; ++i) pool.post([] {});
    // RELOCKED: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} when its queue is full
    done.set_value();
  });
  done.get_future().get();
}
