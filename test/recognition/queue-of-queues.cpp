// The worker takes a mailbox from the list of those with mail, and then a job
// from the mailbox. A job in one mailbox waits for a job in another.
// RUN: %check_pooltidy %s --whole-program
// RUN: %hangs %s
#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>

struct Mailbox {
  std::deque<std::function<void()>> jobs;
};

class Scheduler {
public:
  void post(Mailbox &box, std::function<void()> job) {
    std::lock_guard lock(mutex_);
    box.jobs.push_back(std::move(job));
    ready_.push_back(&box);
    changed_.notify_one();
  }

private:
  void serve() {
    for (;;) {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [this] { return !ready_.empty(); });
      Mailbox *box = ready_.front();
      ready_.pop_front();
      std::function<void()> job = std::move(box->jobs.front());
      box->jobs.pop_front();
      lock.unlock();
      job();
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Mailbox *> ready_;
  std::jthread worker_{[this] { serve(); }};
};

int main() {
  Mailbox orders, stock;
  std::promise<void> reserved;
  Scheduler scheduler;
  scheduler.post(orders, [&] {
    scheduler.post(stock, [&] { reserved.set_value(); });
    reserved.get_future().wait();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'scheduler' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
}
