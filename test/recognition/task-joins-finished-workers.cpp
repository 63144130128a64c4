// A task joins only the workers that have listed themselves as finished.
// RUN: %check_pooltidy %s
// RUN: %finishes %s
#include <functional>
#include <future>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

class Elastic {
public:
  void post(std::function<void()> job) {
    std::lock_guard lock(mutex_);
    jobs_.push_back(std::move(job));
    if (alive_ < 3) {
      ++alive_;
      const int id = next_++;
      threads_[id] = std::thread([this, id] { serve(id); });
    }
  }
  void reap() {
    std::vector<std::thread> dead;
    {
      std::lock_guard lock(mutex_);
      for (int id : finished_) {
        dead.push_back(std::move(threads_[id]));
        threads_.erase(id);
      }
      finished_.clear();
    }
    for (std::thread &thread : dead)
      thread.join();
  }

private:
  void serve(int id) {
    std::unique_lock lock(mutex_);
    while (!jobs_.empty()) {
      std::function<void()> job = std::move(jobs_.front());
      jobs_.pop_front();
      lock.unlock();
      job();
      lock.lock();
    }
    finished_.push_back(id);
    --alive_;
  }
  std::mutex mutex_;
  std::list<std::function<void()>> jobs_;
  std::map<int, std::thread> threads_;
  std::vector<int> finished_;
  int alive_ = 0, next_ = 0;
};

int main() {
  Elastic &pool = *new Elastic;
  for (int i = 0; i < 8; ++i) {
    auto done = std::make_shared<std::promise<void>>();
    pool.post([&pool, done] {
      pool.reap();
      done->set_value();
    });
    done->get_future().wait();
  }
}
