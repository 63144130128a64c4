// A worker tries its own queue, the common one and then its neighbours'. What a
// task submits goes to its own.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include <deque>
#include <functional>
#include <future>
#include <memory>
#include <vector>

struct Job {
  virtual ~Job() = default;
  virtual void run() = 0;
};
struct Packaged : Job {
  explicit Packaged(std::function<void()> work) : task(std::move(work)) {}
  void run() override { task(); }
  std::packaged_task<void()> task;
};

#define QUEUE(Name)                                                            \
  struct Name {                                                                \
    void push(std::unique_ptr<Job> job) {                                      \
      std::lock_guard lock(mutex);                                             \
      jobs.push_back(std::move(job));                                          \
    }                                                                          \
    bool try_pop(std::unique_ptr<Job> &job) {                                  \
      std::lock_guard lock(mutex);                                             \
      if (jobs.empty())                                                        \
        return false;                                                          \
      job = std::move(jobs.front());                                           \
      jobs.pop_front();                                                        \
      return true;                                                             \
    }                                                                          \
    std::mutex mutex;                                                          \
    std::deque<std::unique_ptr<Job>> jobs;                                     \
  }
QUEUE(Own);
QUEUE(Common);

class Pool {
public:
  explicit Pool(int threads) {
    for (int i = 0; i < threads; ++i)
      owned_.push_back(std::make_unique<Own>());
    for (int i = 0; i < threads; ++i)
      std::thread([this, i] { serve(i); }).detach();
  }
  std::future<void> submit(std::function<void()> work) {
    auto job = std::make_unique<Packaged>(std::move(work));
    std::future<void> result = job->task.get_future();
    if (own_)
      own_->push(std::move(job));
    else
      common_.push(std::move(job));
    return result;
  }

private:
  bool steal(int thief, std::unique_ptr<Job> &job) {
    for (size_t i = 0; i < owned_.size(); ++i)
      if (owned_[(thief + i + 1) % owned_.size()]->try_pop(job))
        return true;
    return false;
  }
  void serve(int index) {
    own_ = owned_[index].get();
    for (;;) {
      std::unique_ptr<Job> job;
      if (own_->try_pop(job) || common_.try_pop(job) || steal(index, job))
        job->run();
      else
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }
  static inline thread_local Own *own_ = nullptr;
  Common common_;
  std::vector<std::unique_ptr<Own>> owned_;
};

int main() {
  static Pool pool(1);
  pool.submit([] {
    pool.submit([] {}).get();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'pool' (1 thread) waits {{.*}} [pool-nested-wait]
  }).get();
}
