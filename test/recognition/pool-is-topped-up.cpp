// Each user of the pool adds the threads that it needs, so the sum is enough.
// RUN: %check_pooltidy %s
// RUN: %finishes %s
#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <map>
#include <string>
#include <thread>

class Pool {
public:
  void reserve(const std::string &user, int threads) {
    while (threads > reservedFor(user)) {
      log_ += user;
      std::thread([this] { serve(); }).detach();
    }
  }
  std::future<void> submit(std::function<void()> job) {
    std::lock_guard lock(mutex_);
    filled_.notify_one();
    return jobs_.emplace_back(std::move(job)).get_future();
  }

private:
  int reservedFor(const std::string &user) const {
    int count = 0;
    for (size_t at = 0; (at = log_.find(user, at)) != log_.npos; ++at)
      ++count;
    return count;
  }
  void serve() {
    for (;;) {
      std::unique_lock lock(mutex_);
      filled_.wait(lock, [this] { return !jobs_.empty(); });
      auto job = std::move(jobs_.front());
      jobs_.pop_front();
      lock.unlock();
      job();
    }
  }

  std::string log_;
  std::mutex mutex_;
  std::condition_variable filled_;
  std::deque<std::packaged_task<void()>> jobs_;
};

int main(int games, char **) {
  Pool &pool = *new Pool;
  pool.reserve("play", games);
  pool.reserve("search", games);
  std::deque<std::future<void>> played;
  for (int game = 0; game < games; ++game)
    played.push_back(pool.submit([&] { pool.submit([] {}).get(); }));
  for (auto &each : played)
    each.get();
}
