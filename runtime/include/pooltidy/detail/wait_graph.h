// Where threads sleep on futures, leases, full queues and shutdowns, and where
// deadlocks are broken.
//
// No false alarm: a sleeper leaves only under the graph's mutex, so what it
// holds cannot be released during a search, and every thread that is not asleep
// here is taken to make progress. No miss: a deadlock is completed by a thread
// going to sleep or by a job being set aside, and each of those searches.
// Only a wait for a lease whose holder is unknown has to look up now and then.

#ifndef POOLTIDY_DETAIL_WAIT_GRAPH_H
#define POOLTIDY_DETAIL_WAIT_GRAPH_H

#include <pooltidy/detail/census.h>
#include <pooltidy/detail/deadlock_search.h>
#include <pooltidy/detail/meter.h>
#include <pooltidy/errors.h>

#include <algorithm>
#include <mutex>
#include <set>
#include <string>
#include <thread>
#include <vector>

namespace pooltidy::detail {

class wait_graph {
public:
  static constexpr global slot = global::waits;
  void after_fork() noexcept { ::new (this) wait_graph; }

  /// Returns false if the deadline passed or a dispensable wait gave up. Throws
  /// `starvation_error`.
  [[gnu::noinline]] bool sleep(const condition &awaited,
                               const wait_options &options) {
    const time_in_line timing(awaited);
    awaited.watch();
    do {
      sleeper me{this_thread(), awaited, options};
      if (!lie_down(me))
        break;
      if (!options.deadline && awaited.may_depend_on_anyone())
        keep_lookout(me);
      if (!me.bed.wait(options.deadline)) {
        get_up(me);
        return awaited.ready();
      }
      if (!me.verdict.empty())
        throw starvation_error(me.verdict);
      if (me.gives_up)
        return false;
    } while (!awaited.ready());
    return true;
  }

  /// Wakes the first `count` whose wait is over. It only compares `key`, so
  /// what that points to may already be destroyed.
  [[gnu::noinline]] void wake(const void *key,
                              std::size_t count = SIZE_MAX) noexcept {
    sleeper *last = nullptr;
    std::unique_lock lock(mutex_);
    list<sleeper_link> &bucket = by_key_[key];
    for (auto it = bucket.begin(); it != bucket.end() && count != 0;) {
      sleeper &other = *(*it).owner;
      ++it;
      if (other.awaited.key != key || !other.awaited.ready())
        continue;
      --count;
      remove(other);
      if (sleeper *earlier = std::exchange(last, &other))
        earlier->bed.release();
    }
    // Or the thread might take this one's core while the mutex is held.
    lock.unlock();
    if (last)
      last->bed.release();
  }

  /// Breaks the deadlocks that make `blocked` true.
  template <class Blocked> void reconsider(Blocked blocked) {
    const std::lock_guard lock(mutex_);
    deadlock_search search(by_thread_, notes_);
    while (search.confirms(blocked) && !search.cycle().empty())
      break_cycle(search.cycle());
  }

  /// Waits for a search under way to end.
  void await_search() noexcept { const std::lock_guard lock(mutex_); }

  /// Whether the caller, by spinning, might keep a worker from a core.
  bool cores_are_full() const noexcept {
    return awake_workers.load(std::memory_order_relaxed) + !this_thread().pool >
           cores_;
  }

  /// Of all pools, those that are neither idle nor asleep here.
  alignas(cache_line) std::atomic<std::ptrdiff_t> awake_workers{0};
  census idle_threads;

  std::string describe() {
    std::set<std::string> lines;
    const std::lock_guard lock(mutex_);
    for (list<sleeper_link> &bucket : by_thread_.buckets)
      for (const sleeper_link &link : bucket)
        if (const sleeper &each = *link.owner; !each.awaited.ready())
          lines.insert("thread " + std::to_string(each.thread.id) + ": " +
                       each.describe() + holders::of(each.awaited) + '\n');
    std::string text;
    for (const std::string &line : lines)
      text += line;
    return text;
  }

private:
  /// Lists the threads that a condition asks about.
  class holders final : public stuck_threads {
  public:
    static std::string of(const condition &awaited) {
      holders asked;
      awaited.blocked_by(asked);
      std::string text;
      for (const thread_id each : asked.threads_)
        text += (text.empty() ? "; held up by thread " : ", ") +
                std::to_string(each);
      return text;
    }

  private:
    bool contains(thread_id thread) override {
      threads_.insert(thread);
      return true;
    }
    bool contains_all_of(const pool_identity &) override { return false; }
    bool contains_any_of(const pool_identity &) override { return false; }

    std::set<thread_id> threads_;
  };

  /// Returns false if there is nothing to wait for.
  bool lie_down(sleeper &me) {
    const std::lock_guard lock(mutex_);
    if (me.awaited.ready())
      return false;
    enrol(me);
    deadlock_search search(by_thread_, notes_);
    try {
      while (me.enrolled && !me.options.deadline &&
             search.confirms([&](stuck_threads &stuck) {
               return stuck.contains(me.thread.id) &&
                      deadlock_search::blocks(stuck, me);
             }))
        break_cycle(search.cycle());
    } catch (...) {
      remove(me);
      throw;
    }
    return true;
  }

  /// Sleeps until it is released. Nothing tells when the last thread that was
  /// awake ends, so it looks, less and less often.
  void keep_lookout(sleeper &me) noexcept {
    for (clock::duration pause = shortest_pause;
         !me.bed.wait(clock::now() + pause);
         pause = std::min(2 * pause, 32 * shortest_pause)) {
      const std::lock_guard lock(mutex_);
      if (me.enrolled && is_standstill())
        break_standstill(me);
    }
  }

  /// One look does for all the sleepers.
  bool is_standstill() noexcept {
    if (clock::now() - counted_at_ < shortest_pause / 2)
      return false;
    counted_at_ = clock::now();
    return idle_threads.all_dormant_except(untimed_);
  }

  void break_standstill(sleeper &me) {
    std::vector<sleeper *> all{&me};
    for (list<sleeper_link> &bucket : by_thread_.buckets)
      for (const sleeper_link &link : bucket)
        all.push_back(link.owner);
    break_cycle(all);
  }

  void get_up(sleeper &me) noexcept {
    std::unique_lock lock(mutex_);
    if (me.enrolled)
      return remove(me);
    lock.unlock();
    me.bed.wait(); // Its waker is about to use it.
  }

  void enrol(sleeper &added) noexcept {
    added.enrolled = true;
    untimed_ += !added.options.deadline;
    by_key_[added.awaited.key].push_back(added.by_key);
    by_thread_[added.thread.id].push_back(added.by_thread);
    if (pool_identity *pool = added.thread.pool) {
      pool->sleepers.push_back(added.by_pool);
      ++pool->blocked;
      --awake_workers;
    }
  }

  void remove(sleeper &removed) noexcept {
    removed.enrolled = false;
    untimed_ -= !removed.options.deadline;
    removed.by_key.unlink();
    removed.by_thread.unlink();
    if (pool_identity *pool = removed.thread.pool) {
      removed.by_pool.unlink();
      --pool->blocked;
      ++awake_workers;
    }
  }

  /// Ends one wait of the cycle: one that can give up, or else one
  /// that can throw, and the first if there is a choice.
  void break_cycle(const std::vector<sleeper *> &cycle) {
    const auto harm = [](const sleeper &each) {
      return each.options.dispensable ? 0 : each.options.in_destructor ? 2 : 1;
    };
    sleeper *victim = cycle.front();
    for (sleeper *other : cycle)
      if (harm(*other) < harm(*victim))
        victim = other;
    if (victim->options.dispensable)
      victim->gives_up = true;
    else
      victim->verdict = describe(cycle);
    remove(*victim);
    victim->bed.release();
  }

  /// One line for each distinct wait.
  static std::string describe(const std::vector<sleeper *> &cycle) {
    std::string text = "starvation: these waits can never end";
    std::set<std::string> seen;
    for (const sleeper *each : cycle)
      if (const auto [line, is_new] = seen.insert(each->describe()); is_new)
        text += "\n  " + *line;
    return text;
  }

  static constexpr clock::duration shortest_pause =
      std::chrono::milliseconds(100);

  const std::ptrdiff_t cores_ = std::thread::hardware_concurrency();
  alignas(cache_line) std::mutex mutex_;
  deadlock_search::notes notes_;
  sleeper_table by_key_, by_thread_;
  std::size_t untimed_ = 0; ///< Sleepers that have no deadline.
  clock::time_point counted_at_;
};

inline wait_graph &waits() { return process_wide<wait_graph>::get(); }

/// Returns false if it is time to sleep instead.
template <class Done>
bool spin_until(Done done, adaptive_spin &spin = this_thread().spin) {
  return spin.until(done, [] { return waits().cores_are_full(); });
}

/// Spins briefly, then sleeps. Returns as `wait_graph::sleep` does.
template <class Condition>
bool wait_for(const Condition &awaited, const wait_options &options) {
  if (options.deadline && *options.deadline <= clock::now())
    return awaited.ready();
  return spin_until([&] { return awaited.ready(); }) ||
         waits().sleep(awaited, options);
}

} // namespace pooltidy::detail

#endif
