// Delayed and periodic tasks. A thread, started by the first of them, hands
// each to the pool when it is due; it runs no task itself.

#ifndef POOLTIDY_DETAIL_TIMETABLE_H
#define POOLTIDY_DETAIL_TIMETABLE_H

#include <pooltidy/detail/submission.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

namespace pooltidy::detail {

class timetable;
struct appointment;
using agenda = std::multimap<clock::time_point, std::shared_ptr<appointment>>;

struct appointment {
  enum : std::uint8_t {
    running = 1,
    over = 2, ///< No further run will start.
    watched = 4,
  };

  virtual ~appointment() = default;
  virtual void call() = 0;
  virtual void destroy_callable() noexcept = 0;

  bool runs_once() const noexcept { return period == clock::duration::zero(); }

  /// Returns false if it is over.
  bool begin_run() noexcept {
    runner = this_thread().id;
    std::uint8_t waiting = 0;
    return flags.compare_exchange_strong(waiting, runs_once() ? running | over
                                                              : running);
  }

  std::shared_ptr<timetable> owner;
  const context values = context_scope::capture();
  clock::duration period{};
  std::atomic<thread_id> runner{0}; ///< Of its last run.
  mutable std::atomic<std::uint8_t> flags{0};
  // Guarded by the timetable's mutex.
  clock::time_point due;
  std::optional<agenda::iterator> entry;
};

template <class F> struct appointment_with final : appointment {
  explicit appointment_with(F callable) : function(std::move(callable)) {}
  void call() override { (void)(*function)(); }
  void destroy_callable() noexcept override { function.reset(); }

  std::optional<F> function;
};

/// The end of the last run of an appointment that is over.
class last_run final : public condition {
public:
  explicit last_run(const appointment &of) noexcept
      : condition(&of), appointment_(of) {}

  bool ready() const noexcept override {
    return !(appointment_.flags & appointment::running);
  }
  void watch() const noexcept override {
    appointment_.flags |= appointment::watched;
  }
  bool blocked_by(stuck_threads &stuck) const override {
    return stuck.contains(appointment_.runner);
  }
  std::string describe() const override { return "a timer's running task"; }

private:
  const appointment &appointment_;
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
      thread_ =
          pool_.threads().starter().start(mutex_, [this] { keep_time(); });
    enter(added);
    return true;
  }

  bool cancel(appointment &cancelled) noexcept {
    std::unique_lock lock(mutex_);
    if (const auto entry = std::exchange(cancelled.entry, std::nullopt))
      agenda_.erase(*entry);
    const std::uint8_t before = cancelled.flags.fetch_or(appointment::over);
    review();
    lock.unlock();
    if (before == 0)
      cancelled.destroy_callable();
    return !(before & appointment::over);
  }

  /// Hands over what is due and cancels the rest.
  void stop() {
    agenda cancelled;
    std::unique_lock lock(mutex_);
    hand_over_due();
    stopped_ = true;
    review();
    cancelled.swap(agenda_);
    for (const auto &[due, each] : cancelled) {
      each->entry.reset();
      drop(*each);
    }
    std::thread thread = std::move(thread_);
    lock.unlock();
    changed_.notify_one();
    if (thread.joinable())
      thread.join();
  }

  void drop(appointment &unwanted) noexcept {
    if (!(unwanted.flags.fetch_or(appointment::over) & appointment::over) &&
        unwanted.runs_once())
      ++pool_.dropped;
  }

private:
  void enter(const std::shared_ptr<appointment> &added) {
    added->entry = agenda_.emplace(added->due, added);
    if (*added->entry == agenda_.begin())
      changed_.notify_one();
    review();
  }

  /// Tells the census whether its thread has anything to wait for.
  void review() noexcept {
    listed_.set_dormant(waits().idle_threads,
                        !stopped_ && thread_.joinable() && agenda_.empty());
  }

  void keep_time() {
    name_this_thread(pool_.threads().name(), "-timer");
    wake_this_thread_punctually();
    std::unique_lock lock(mutex_);
    while (!stopped_) {
      // Timers that crowd together are handed over in batches.
      const clock::duration rest = hand_over_due()
                                       ? std::chrono::microseconds(50)
                                       : clock::duration::zero();
      review();
      if (agenda_.empty())
        changed_.wait(lock);
      else // By value: the entry may be cancelled during the wait.
        changed_.wait_until(lock,
                            clock::time_point(std::max(agenda_.begin()->first,
                                                       clock::now() + rest)));
    }
  }

  /// Returns whether there was any.
  bool hand_over_due() {
    const auto now = clock::now();
    const std::size_t before = agenda_.size();
    while (!agenda_.empty() && agenda_.begin()->first <= now) {
      auto due = std::move(agenda_.extract(agenda_.begin()).mapped());
      due->entry.reset();
      submission entry(pool_);
      post</*Droppable=*/false>(
          entry, [&] { return [this, due = std::move(due)] { keep(due); }; });
    }
    return agenda_.size() != before;
  }

  /// Runs on a worker.
  void keep(const std::shared_ptr<appointment> &kept) {
    if (pool_.dropping())
      drop(*kept);
    if (!kept->begin_run())
      return;
    {
      const context_scope scope(kept->values);
      call_unawaited(pool_, [&] { kept->call(); });
    }
    if (!kept->runs_once() && repeat(kept))
      return;
    kept->destroy_callable();
    if (kept->flags.exchange(appointment::over) & appointment::watched)
      waits().wake(kept.get());
  }

  /// Keeps to the original beat, and skips the beats that were missed.
  bool repeat(const std::shared_ptr<appointment> &kept) {
    const std::lock_guard lock(mutex_);
    if (stopped_)
      kept->flags |= appointment::over;
    if (kept->flags & appointment::over)
      return false;
    kept->due += kept->period * ((clock::now() - kept->due) / kept->period + 1);
    kept->flags = 0;
    enter(kept);
    return true;
  }

  scheduler &pool_;
  std::mutex mutex_;
  std::condition_variable changed_;
  agenda agenda_;
  std::thread thread_;
  census::entry listed_;
  bool stopped_ = false;
};

} // namespace pooltidy::detail

#endif
