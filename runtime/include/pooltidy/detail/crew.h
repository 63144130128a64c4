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
#include <pooltidy/detail/os_thread.h>
#include <pooltidy/detail/task_queue.h>
#include <pooltidy/detail/wait_graph.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <forward_list>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <utility>
#include <vector>

namespace pooltidy::detail {

/// A place for one thread. It outlives the thread and may get another.
struct worker {
  alignas(cache_line) task_queue queue;
  // The thread's own.
  alignas(cache_line) unsigned turn = 0;
  unsigned prompt_steals = 0;
  bool stocked = false;
  worker *victim = this;
  clock::time_point found_at; ///< Its last task, while there is a guest.

  alignas(cache_line) worker *next = nullptr;
  std::size_t index = 0;
  // Guarded by the crew's mutex.
  std::thread thread;
  parker *bed = nullptr; ///< Whoever clears this releases it.
  bool called = false;   ///< To work, rather than to end.
  census::entry listed;
  parker cradle; ///< The bed of a thread that starts out asleep.
};

struct crew_size {
  std::size_t min_threads;
  std::size_t max_threads;
  clock::duration idle_timeout;
};

/// What a crew works for.
class employer : public pool_identity {
public:
  /// The body of each thread, which starts out searching.
  virtual void work(worker &self) = 0;
  virtual bool has_work() const noexcept = 0;
  /// Whether it has accepted work that is not yet in a queue.
  virtual bool expects_work() const noexcept = 0;
  virtual bool expected_work_is_blocked_by(stuck_threads &stuck) = 0;

protected:
  employer(std::string called, std::shared_ptr<const error_handler> handler,
           std::size_t threads)
      : pool_identity{std::move(called), std::move(handler), threads} {}
  ~employer() = default;
};

class crew {
public:
  crew(employer &pool, crew_size size, std::string name)
      : name_(std::move(name)), pool_(pool), size_(size),
        spare_(size.max_threads) {}

  /// Threads that start `asleep` cost next to nothing until they are needed.
  void start(bool asleep) {
    const std::lock_guard lock(mutex_);
    while (threads_ < size_.min_threads)
      asleep ? hire_sleeper() : hire();
  }

  /// What the names of its threads begin with.
  const std::string &name() const noexcept { return name_; }
  const thread_starter &starter() const noexcept { return starter_; }
  worker *first() const noexcept { return first_.load(); }
  std::size_t size() const noexcept { return threads_; }

  /// How many are in a task, give or take one that is changing over.
  std::size_t busy() const noexcept {
    return size_.max_threads -
           std::min<std::size_t>(spare_ + searching_, size_.max_threads);
  }

  /// Makes sure that a worker will look at the queues, if one is to spare.
  void announce_work() noexcept {
    if (spare_ != 0 && searching_ == 0)
      wake_one();
  }

  std::size_t searchers() const noexcept { return searching_; }
  void begin_search() noexcept { ++searching_; }

  void end_search() noexcept {
    if (--searching_ == 0 && spare_ != 0 && pool_.has_work())
      wake_one();
  }

  /// Whether someone waits for the workers to go to sleep.
  bool is_awaited() const noexcept { return watchers_ != 0; }

  /// Puts a searching worker to sleep. Returns true when it is to search again,
  /// and false when its thread is to end.
  bool sleep(worker &self) {
    std::unique_lock lock(mutex_);
    ++spare_;
    --searching_;
    --waits().awake_workers;
    if (pool_.has_work()) {
      count_searcher();
      return true;
    }
    parker bed;
    put_to_bed(self, bed);
    note_if_idle();
    if (threads_ > size_.min_threads) {
      lock.unlock();
      if (bed.wait(clock::now() + size_.idle_timeout))
        return self.called;
      lock.lock();
      if (self.bed && threads_ > size_.min_threads) {
        retire(self, lock);
        return false;
      }
    }
    self.listed.set_dormant(waits().idle_threads, self.bed != nullptr);
    lock.unlock();
    bed.wait();
    return self.called;
  }

  /// For when work has vanished without a worker's doing.
  void review() noexcept {
    const std::lock_guard lock(mutex_);
    note_if_idle();
  }

  /// If there is no work, a number that is the same only if none came between.
  std::optional<std::uint64_t> idle_since() {
    const std::lock_guard lock(mutex_);
    return idle() ? std::optional(lulls_.load()) : std::nullopt;
  }

  /// Waits for a moment when there is no work.
  void wait_idle(const wait_options &options) {
    std::unique_lock lock(mutex_);
    if (idle())
      return;
    const lull next(*this, false);
    lock.unlock();
    wait_for(next, options);
  }

  /// Waits until the work is done and the threads have ended. Only workers may
  /// still add work. Returns false if the deadline passed.
  bool drain(const wait_options &options) {
    std::unique_lock lock(mutex_);
    draining_ = true;
    note_if_idle();
    lock.unlock();
    if (!wait_for(lull(*this, true), options))
      return false;
    const std::lock_guard joining(join_mutex_);
    lock.lock();
    join_last_retired({}, lock);
    for (worker &each : workers_)
      if (each.thread.joinable())
        each.thread.join();
    return true;
  }

private:
  /// The next moment without work or, if `for_good`, without threads.
  class lull final : public condition {
  public:
    lull(crew &all, bool for_good)
        : condition(&all), crew_(all), last_(all.lulls_), for_good_(for_good) {
      ++crew_.watchers_;
    }
    ~lull() { --crew_.watchers_; }

    bool ready() const noexcept override {
      return for_good_ ? crew_.threads_ == 0 : crew_.lulls_ != last_;
    }
    bool blocked_by(stuck_threads &stuck) const override {
      return stuck.contains_any_of(crew_.pool_) ||
             crew_.pool_.expected_work_is_blocked_by(stuck);
    }
    std::string describe() const override {
      return (for_good_ ? "the shutdown of " : "all the work of ") +
             to_string(crew_.pool_);
    }

  private:
    crew &crew_;
    const std::uint64_t last_;
    const bool for_good_;
  };

  void count_searcher() noexcept {
    ++searching_;
    --spare_;
    ++waits().awake_workers;
  }

  void put_to_bed(worker &sleepy, parker &bed) noexcept {
    sleepy.bed = &bed;
    sleepy.called = false;
    sleepers_.push_back(&sleepy);
  }

  static parker &take_bed(worker &woken) noexcept {
    woken.listed.set_dormant(waits().idle_threads, false);
    return *std::exchange(woken.bed, nullptr);
  }

  /// Gives a vacant place the thread that `start` returns for it.
  template <class Start> worker &fill_vacancy(Start start) {
    if (vacancies_.empty()) {
      // Going to sleep and retiring must not need memory.
      sleepers_.reserve(2 * std::bit_floor(threads_ + 1));
      vacancies_.reserve(sleepers_.capacity());
      worker &added = workers_.emplace_front();
      added.next = first();
      added.index = threads_;
      first_ = &added;
      vacancies_.push_back(&added);
    }
    worker &place = *vacancies_.back();
    place.thread = start(place);
    vacancies_.pop_back();
    ++threads_;
    return place;
  }

  void take_name(const worker &self) const {
    name_this_thread(name_, '-' + std::to_string(self.index));
  }

  void hire() {
    fill_vacancy([this](worker &place) {
      return starter_.start(mutex_, [this, &place] {
        take_name(place);
        pool_.work(place);
      });
    });
    count_searcher();
  }

  /// Only for the thread that made the pool, whose CPUs and signals it
  /// inherits.
  void hire_sleeper() {
    worker &hired = fill_vacancy([this](worker &place) {
      return std::thread([this, &place] {
        take_name(place);
        place.cradle.wait();
        if (place.called)
          pool_.work(place);
      });
    });
    put_to_bed(hired, hired.cradle);
    hired.listed.set_dormant(waits().idle_threads, true);
  }

  [[gnu::noinline]] void wake_one() noexcept {
    std::unique_lock lock(mutex_);
    if (searching_ != 0 || spare_ == 0 || threads_ == 0)
      return;
    if (sleepers_.empty())
      return grow();
    // The latest sleeper has the warmest cache, and the others can time out.
    worker &chosen = *sleepers_.back();
    sleepers_.pop_back();
    chosen.called = true;
    parker &bed = take_bed(chosen);
    count_searcher();
    lock.unlock();
    bed.release();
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

  /// Expected work is queued before it ceases to be expected.
  bool idle() const noexcept {
    return sleepers_.size() == threads_ && !pool_.expects_work() &&
           !pool_.has_work();
  }

  void note_if_idle() noexcept {
    if (!idle())
      return;
    ++lulls_;
    if (draining_) {
      for (worker *each : sleepers_)
        take_bed(*each).release();
      sleepers_.clear();
      threads_ = 0;
    }
    if (is_awaited())
      waits().wake(this);
  }

  void retire(worker &self, std::unique_lock<std::mutex> &lock) {
    std::erase(sleepers_, &self);
    vacancies_.push_back(&self);
    --threads_;
    join_last_retired(std::move(self.thread), lock);
  }

  /// Each thread that retires joins the one before it, so that at most one is
  /// left for the shutdown to join.
  void join_last_retired(std::thread next, std::unique_lock<std::mutex> &lock) {
    std::thread previous = std::exchange(last_retired_, std::move(next));
    lock.unlock();
    if (previous.joinable())
      previous.join();
  }

  const std::string name_;
  employer &pool_;
  const crew_size size_;
  std::atomic<worker *> first_{nullptr};
  std::atomic<std::size_t> watchers_{0};

  /// Asleep, or not yet started.
  alignas(cache_line) std::atomic<std::size_t> spare_;
  alignas(cache_line) std::atomic<std::size_t> searching_{0};

  alignas(cache_line) std::mutex mutex_;
  std::atomic<std::size_t> threads_{0};
  std::atomic<std::uint64_t> lulls_{0};
  std::forward_list<worker> workers_;
  std::vector<worker *> sleepers_;
  std::vector<worker *> vacancies_;
  std::thread last_retired_;
  bool draining_ = false;
  std::mutex join_mutex_;
  const thread_starter starter_;
};

} // namespace pooltidy::detail

#endif
