// A submit joins only the workers that have listed themselves on their way out.
// RUN: %check_pooltidy %s
// RUN: %finishes %s
#include <condition_variable>
#include <functional>
#include <future>
#include <list>
#include <mutex>
#include <thread>

class Elastic {
public:
  void add(std::function<void()> job) {
    std::lock_guard lock(mutex_);
    jobs_.push_back(std::move(job));
    if (alive_ < 4) {
      ++alive_;
      new Worker(*this);
    }
    if (!dead_.empty()) {
      for (Worker *worker : dead_)
        delete worker;
      dead_.clear();
    }
  }

private:
  struct Worker {
    explicit Worker(Elastic &pool) : thread([this, &pool] { pool.serve(this); }) {}
    ~Worker() { thread.join(); }
    std::thread thread;
  };
  void serve(Worker *self) {
    std::unique_lock lock(mutex_);
    while (!jobs_.empty()) {
      std::function<void()> job = std::move(jobs_.front());
      jobs_.pop_front();
      lock.unlock();
      job();
      lock.lock();
    }
    --alive_;
    dead_.push_back(self);
  }
  std::mutex mutex_;
  std::list<std::function<void()>> jobs_;
  std::list<Worker *> dead_;
  int alive_ = 0;
};

int main() {
  Elastic &pool = *new Elastic;
  static std::promise<void> done;
  pool.add([&] { pool.add([] { done.set_value(); }); });
  done.get_future().wait();
}
