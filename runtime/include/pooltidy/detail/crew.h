// A pool's threads: starting, sleeping, waking and retiring.
//
// A worker is running a task, searching for one, or asleep. A producer queues
// its task and then wakes a worker only if none is searching. In return, the
// last worker to stop searching looks at the queues once more, and wakes a
// successor if there is work. Both sides write and then read with sequential
// consistency, so one sees the other, and a task is never left waiting while a
// thread is to spare. Deadlock detection relies on that.

#ifndef POOLTIDY_DETAIL_CREW_H
#define POOLTIDY_DETAIL_CREW_H

#include <pooltidy/detail/deadline.h>
#include <pooltidy/detail/wait_graph.h>
#include <pooltidy/detail/worker_queue.h>

#include <atomic>
#include <bit>
#include <condition_variable>
#include <forward_list>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace pooltidy::detail {

/// A place for one thread. It outlives the thread and may get another.
struct worker {
  worker_queue queue;
  alignas(cache_line) worker *next = nullptr;
  // Guarded by the crew's mutex.
  std::thread thread;
  std::condition_variable wakeup;
  bool asleep = false;
};

struct crew_size {
  std::size_t min_threads;
  std::size_t max_threads;
  clock::duration idle_timeout;
};

class crew {
public:
  /// Each thread runs `body`, and starts out searching.
  crew(pool_identity &pool, crew_size size, std::function<void(worker &)> body)
      : pool_(pool), size_(size), body_(std::move(body)),
        spare_(size.max_threads) {}

  void start() {
    const std::lock_guard lock(mutex_);
    while (threads_ < size_.min_threads)
      hire();
  }

  worker *first() const noexcept { return first_.load(); }
  std::size_t size() const noexcept { return threads_; }

  bool has_queued_tasks() const noexcept {
    for (const worker *each = first(); each; each = each->next)
      if (!each->queue.empty())
        return true;
    return false;
  }

  /// Makes sure that a worker will look at the queues, if one is to spare.
  void announce_work() noexcept {
    if (spare_ != 0 && searching_ == 0)
      wake_one();
  }

  void begin_search() noexcept { ++searching_; }

  template <class HasWork> void end_search(HasWork has_work) noexcept {
    if (--searching_ == 0 && spare_ != 0 && has_work())
      wake_one();
  }

  /// Puts a searching worker to sleep. Returns true when it is to search again,
  /// and false when its thread is to end.
  template <class HasWork> bool sleep(worker &self, HasWork has_work) {
    std::unique_lock lock(mutex_);
    ++spare_;
    --searching_;
    if (has_work()) {
      count_searcher();
      return true;
    }
    self.asleep = true;
    sleepers_.push_back(&self);
    dismiss_if_drained();
    const auto called = [&] { return !self.asleep || dismissed_; };
    if (threads_ > size_.min_threads)
      self.wakeup.wait_for(lock, size_.idle_timeout, called);
    if (threads_ <= size_.min_threads)
      self.wakeup.wait(lock, called);
    if (!self.asleep)
      return true;
    retire(self, lock);
    return false;
  }

  /// Waits until the work is done and the threads have ended. Only workers may
  /// still add work.
  template <class HasWork>
  void drain(HasWork has_work, const wait_options &options) {
    {
      const std::lock_guard lock(mutex_);
      draining_ = true;
      if (!has_work())
        dismiss_if_drained();
    }
    waits().sleep(departure(*this), options);
    const std::lock_guard joining(join_mutex_);
    std::unique_lock lock(mutex_);
    join_last_retired({}, lock);
  }

private:
  class departure final : public condition {
  public:
    explicit departure(const crew &all) : condition(&all), crew_(all) {}

    bool ready() const noexcept override { return crew_.threads_ == 0; }
    bool blocked_by(const stuck_threads &stuck) const override {
      return stuck.workers_of(&crew_.pool_) != 0;
    }
    std::string describe() const override {
      return "the shutdown of " + to_string(crew_.pool_);
    }

  private:
    const crew &crew_;
  };

  void count_searcher() noexcept {
    ++searching_;
    --spare_;
  }

  void hire() {
    if (vacancies_.empty()) {
      // Going to sleep and retiring must not need memory.
      sleepers_.reserve(2 * std::bit_floor(threads_ + 1));
      vacancies_.reserve(sleepers_.capacity());
      worker &added = workers_.emplace_front();
      added.next = first();
      first_ = &added;
      vacancies_.push_back(&added);
    }
    worker &place = *vacancies_.back();
    place.thread = std::thread([this, &place] {
      // Wait to be counted.
      std::unique_lock(mutex_).unlock();
      body_(place);
    });
    vacancies_.pop_back();
    count_searcher();
    ++threads_;
  }

  [[gnu::noinline]] void wake_one() noexcept {
    std::unique_lock lock(mutex_);
    if (searching_ != 0 || spare_ == 0 || dismissed_)
      return;
    if (sleepers_.empty())
      return grow();
    // The latest sleeper has the warmest cache, and the others can time out.
    worker &chosen = *sleepers_.back();
    sleepers_.pop_back();
    chosen.asleep = false;
    count_searcher();
    lock.unlock();
    chosen.wakeup.notify_one();
  }

  void grow() noexcept {
    try {
      hire();
      pool_.max_threads = size_.max_threads;
    } catch (const std::exception &) {
      // The present threads will run the task. Until the system grants another,
      // deadlock detection must not count on one.
      pool_.max_threads = threads_.load();
    }
  }

  /// The queues are empty. If nobody is awake either, they will stay so.
  void dismiss_if_drained() noexcept {
    if (!draining_ || sleepers_.size() != threads_)
      return;
    dismissed_ = true;
    for (worker *sleeper : sleepers_)
      sleeper->wakeup.notify_one();
  }

  void retire(worker &self, std::unique_lock<std::mutex> &lock) {
    std::erase(sleepers_, &self);
    vacancies_.push_back(&self);
    const bool last = --threads_ == 0;
    join_last_retired(std::move(self.thread), lock);
    if (last)
      waits().wake(this);
  }

  /// Each thread that ends joins the one before it, so that at most one is left
  /// for the shutdown to join.
  void join_last_retired(std::thread next, std::unique_lock<std::mutex> &lock) {
    std::thread previous = std::exchange(last_retired_, std::move(next));
    lock.unlock();
    if (previous.joinable())
      previous.join();
  }

  pool_identity &pool_;
  const crew_size size_;
  const std::function<void(worker &)> body_;
  std::atomic<worker *> first_{nullptr};

  /// Asleep, or not yet started.
  alignas(cache_line) std::atomic<std::size_t> spare_;
  alignas(cache_line) std::atomic<std::size_t> searching_{0};

  alignas(cache_line) std::mutex mutex_;
  std::atomic<std::size_t> threads_{0};
  std::forward_list<worker> workers_;
  std::vector<worker *> sleepers_;
  std::vector<worker *> vacancies_;
  std::thread last_retired_;
  bool draining_ = false;
  bool dismissed_ = false;
  std::mutex join_mutex_;
};

} // namespace pooltidy::detail

#endif
