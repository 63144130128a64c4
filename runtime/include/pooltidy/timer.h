// Delayed and periodic tasks. A thread, started by the first of them, hands
// each to the pool when it is due; it runs no task itself.

#ifndef POOLTIDY_TIMER_H
#define POOLTIDY_TIMER_H

#include <pooltidy/detail/scheduler.h>

#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

namespace pooltidy {
namespace detail {

class timetable;
struct appointment;
using agenda = std::multimap<clock::time_point, std::shared_ptr<appointment>>;

struct appointment {
  virtual ~appointment() = default;
  virtual void call() = 0;

  std::shared_ptr<timetable> owner;
  clock::duration period{}; ///< Zero for a task that runs once.
  // Guarded by the timetable's mutex.
  clock::time_point due;
  std::optional<agenda::iterator> entry;
  bool over = false;
};

template <class F> struct appointment_with final : appointment {
  explicit appointment_with(F callable) : function(std::move(callable)) {}
  void call() override { (void)function(); }

  F function;
};

/// Never destroys a task under its mutex, since a destructor may come back in.
class timetable {
public:
  explicit timetable(scheduler &pool) noexcept : pool_(pool) {}

  /// Returns false after `stop()`.
  bool add(const std::shared_ptr<appointment> &added) {
    const std::lock_guard lock(mutex_);
    if (stopped_)
      return false;
    if (!thread_.joinable())
      thread_ = std::thread([this] { keep_time(); });
    enter(added);
    return true;
  }

  bool cancel(const std::shared_ptr<appointment> &cancelled) noexcept {
    const std::lock_guard lock(mutex_);
    if (const auto entry = std::exchange(cancelled->entry, std::nullopt))
      agenda_.erase(*entry);
    return !std::exchange(cancelled->over, true);
  }

  /// Hands over what is due and cancels the rest. Returns how many of those
  /// were to run once.
  std::size_t stop() {
    agenda cancelled;
    std::size_t never_run = 0;
    std::unique_lock lock(mutex_);
    hand_over_due();
    stopped_ = true;
    cancelled.swap(agenda_);
    for (const auto &[due, each] : cancelled) {
      each->entry.reset();
      each->over = true;
      never_run += each->period == clock::duration::zero();
    }
    std::thread thread = std::move(thread_);
    lock.unlock();
    changed_.notify_one();
    if (thread.joinable())
      thread.join();
    return never_run;
  }

private:
  void enter(const std::shared_ptr<appointment> &added) {
    added->entry = agenda_.emplace(added->due, added);
    if (*added->entry == agenda_.begin())
      changed_.notify_one();
  }

  void keep_time() {
    std::unique_lock lock(mutex_);
    while (!stopped_) {
      hand_over_due();
      if (agenda_.empty())
        changed_.wait(lock);
      else // By value: the entry may be cancelled during the wait.
        changed_.wait_until(lock, clock::time_point(agenda_.begin()->first));
    }
  }

  void hand_over_due() {
    const auto now = clock::now();
    while (!agenda_.empty() && agenda_.begin()->first <= now) {
      auto due = std::move(agenda_.extract(agenda_.begin()).mapped());
      due->entry.reset();
      auto run = [this, due = std::move(due)] { keep(due); };
      pool_.limit().barge();
      pool_.push([&] {
        return task_ptr<>(new posted_task<decltype(run)>(std::move(run)));
      });
    }
  }

  /// Runs on a worker.
  void keep(const std::shared_ptr<appointment> &kept) {
    {
      const std::lock_guard lock(mutex_);
      if (kept->over)
        return;
      kept->over = kept->period == clock::duration::zero();
    }
    try {
      kept->call();
    } catch (...) {
      repeat(kept);
      throw;
    }
    repeat(kept);
  }

  /// Keeps to the original beat, and skips the beats that were missed.
  void repeat(const std::shared_ptr<appointment> &kept) {
    const std::lock_guard lock(mutex_);
    kept->over |= stopped_;
    if (kept->over)
      return;
    kept->due += kept->period * ((clock::now() - kept->due) / kept->period + 1);
    enter(kept);
  }

  scheduler &pool_;
  std::mutex mutex_;
  std::condition_variable changed_;
  agenda agenda_;
  std::thread thread_;
  bool stopped_ = false;
};

} // namespace detail

/// A handle on a delayed or periodic task. Destroying it does not cancel the
/// task, and it may outlive the pool.
class timer {
public:
  timer() noexcept = default;

  /// Prevents every run that has not started, and returns whether there was
  /// one. It does not wait for a run under way, so the task may call it.
  bool cancel() const noexcept {
    const auto pending = appointment_.lock();
    return pending && pending->owner->cancel(pending);
  }

private:
  friend class thread_pool;

  std::weak_ptr<detail::appointment> appointment_;
};

} // namespace pooltidy

#endif
