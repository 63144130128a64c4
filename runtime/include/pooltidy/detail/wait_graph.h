// Where threads sleep on futures, leases, full queues and shutdowns, and where
// deadlock is found.
//
// A thread about to sleep supposes that every sleeper is stuck for good, and
// strikes out those whose waits could end even so, until nothing changes. If it
// is still there itself, it is deadlocked.
//
// No false alarm: a sleeper needs the graph's mutex to leave, so what it holds
// cannot be released during the search, and every thread that is not asleep
// here is taken to make progress. No miss: only a running thread changes who
// waits for what, so a deadlock is completed by a thread going to sleep, and
// each one searches. Nothing here runs until a thread really has to sleep.

#ifndef POOLTIDY_DETAIL_WAIT_GRAPH_H
#define POOLTIDY_DETAIL_WAIT_GRAPH_H

#include <pooltidy/detail/deadline.h>
#include <pooltidy/detail/thread_state.h>
#include <pooltidy/errors.h>

#include <algorithm>
#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>
#include <optional>
#include <source_location>
#include <string>
#include <utility>
#include <vector>

namespace pooltidy::detail {

/// Threads that are supposed never to run again.
class stuck_threads {
public:
  template <class Sleepers> explicit stuck_threads(const Sleepers &sleepers) {
    for (const auto *sleeper : sleepers) {
      threads_.push_back(&sleeper->thread);
      pools_.push_back(sleeper->thread.pool);
    }
    std::sort(threads_.begin(), threads_.end(), std::less<>());
    std::sort(pools_.begin(), pools_.end(), std::less<>());
  }

  bool contains(const thread_state *thread) const {
    return std::binary_search(threads_.begin(), threads_.end(), thread,
                              std::less<>());
  }

  std::size_t workers_of(const pool_identity *pool) const {
    const auto [first, last] =
        std::equal_range(pools_.begin(), pools_.end(), pool, std::less<>());
    return static_cast<std::size_t>(last - first);
  }

  /// `pool` may be gone by now, unless one of its workers is asleep here.
  bool fill(const pool_identity *pool) const {
    const std::size_t workers = workers_of(pool);
    return workers != 0 && workers >= pool->max_threads;
  }

private:
  std::vector<const thread_state *> threads_;
  std::vector<const pool_identity *> pools_;
};

/// Something to wait for. Whoever makes it ready calls `wake(key)` afterwards.
class condition {
public:
  explicit condition(const void *wake_key) noexcept : key(wake_key) {}

  virtual bool ready() const noexcept = 0;
  /// Announces a sleeper, for those that call `wake` only when there is one.
  virtual void watch() const noexcept {}
  /// Whether it can never be ready while these threads sleep.
  virtual bool blocked_by(const stuck_threads &stuck) const = 0;
  /// Completes "waits for ...". Called only when it is blocked.
  virtual std::string describe() const = 0;

  const void *const key;

protected:
  ~condition() = default;
};

struct wait_options {
  std::source_location where{};
  /// A timed wait ends by itself, so it is never part of a deadlock.
  std::optional<clock::time_point> deadline{};
  /// A destructor cannot throw, so another wait of the cycle is made to.
  bool in_destructor = false;
};

class wait_graph {
public:
  /// Returns false if the deadline passed. Throws `starvation_error`.
  bool sleep(const condition &awaited, const wait_options &options) {
    awaited.watch();
    sleeper me{this_thread, awaited, options};
    std::unique_lock lock(mutex_);
    const enrolment enrolled(*this, me);
    while (!awaited.ready()) {
      me.woken = false;
      if (options.deadline) {
        if (me.wakeup->wait_until(lock, *options.deadline) ==
            std::cv_status::timeout)
          return awaited.ready();
        continue;
      }
      break_deadlocks(me);
      me.wakeup->wait(lock, [&] { return me.woken; });
      if (!me.verdict.empty())
        throw starvation_error(me.verdict);
    }
    return true;
  }

  /// Only compares `key`, so what it points to may already be destroyed.
  void wake(const void *key) noexcept {
    std::condition_variable *last = nullptr;
    std::unique_lock lock(mutex_);
    for (sleeper *other : sleepers_) {
      if (other->awaited.key != key || other->woken || !other->awaited.ready())
        continue;
      other->woken = true;
      if (auto *earlier = std::exchange(last, other->wakeup))
        earlier->notify_one();
    }
    // Or the thread would wake up only to sleep again on the mutex.
    lock.unlock();
    if (last)
      last->notify_one();
  }

private:
  struct sleeper {
    const thread_state &thread;
    const condition &awaited;
    const wait_options &options;
    std::condition_variable *wakeup = nullptr;
    bool woken = false;
    std::string verdict{}; ///< The error to throw on waking.

    /// Nobody waits for a thread that runs no tasks and takes no leases.
    bool can_deadlock() const noexcept {
      return !woken && !options.deadline && (thread.pool || thread.has_leased);
    }
  };

  using group = std::vector<sleeper *>;

  /// Lists a sleeper, and lends it a condition variable that outlives the wait.
  class enrolment {
  public:
    enrolment(wait_graph &graph, sleeper &me) : graph_(graph), me_(me) {
      if (graph.wakeups_.empty())
        graph.wakeups_.emplace_front();
      graph.sleepers_.push_back(&me);
      borrowed_.splice(borrowed_.end(), graph.wakeups_, graph.wakeups_.begin());
      me.wakeup = &borrowed_.front();
    }
    ~enrolment() {
      std::erase(graph_.sleepers_, &me_);
      graph_.wakeups_.splice(graph_.wakeups_.begin(), borrowed_);
    }

  private:
    wait_graph &graph_;
    sleeper &me_;
    std::list<std::condition_variable> borrowed_;
  };

  /// Strikes out whoever can proceed, and tells whether `me` is left.
  static bool deadlocked(const sleeper &me, group &suspects) {
    for (;;) {
      const stuck_threads stuck(suspects);
      const auto proceeds = [&](const sleeper *suspect) {
        return suspect->awaited.ready() || !suspect->awaited.blocked_by(stuck);
      };
      if (proceeds(&me))
        return false;
      if (std::erase_if(suspects, [&](const sleeper *suspect) {
            return suspect != &me && proceeds(suspect);
          }) == 0)
        return true;
    }
  }

  /// Leaves out the threads that only wait behind the deadlock.
  static group cycle_of(const sleeper &me, const group &stuck) {
    group cycle = stuck;
    for (sleeper *other : stuck) {
      group rest = cycle;
      if (other != &me && std::erase(rest, other) != 0 && deadlocked(me, rest))
        cycle = std::move(rest);
    }
    return cycle;
  }

  /// One line for each distinct wait, the latest first.
  static std::string describe(const group &cycle) {
    std::string text = "starvation: these waits can never end";
    for (auto it = cycle.rbegin(); it != cycle.rend(); ++it) {
      const pool_identity *pool = (*it)->thread.pool;
      const std::source_location &where = (*it)->options.where;
      const std::string line =
          "\n  " + (pool ? "a worker of " + to_string(*pool) : "a thread") +
          " waits " +
          ((*it)->options.in_destructor ? "to destroy the object made at "
                                        : "at ") +
          to_string(where) + " for " + (*it)->awaited.describe();
      if ((text + '\n').find(line + '\n') == std::string::npos)
        text += line;
    }
    return text;
  }

  /// Gives a verdict to one wait of each cycle that `me` completes.
  void break_deadlocks(sleeper &me) {
    while (me.can_deadlock()) {
      group suspects;
      for (sleeper *other : sleepers_)
        if (other->can_deadlock())
          suspects.push_back(other);
      if (!deadlocked(me, suspects))
        return;
      const group cycle = cycle_of(me, suspects);
      sleeper *victim = &me;
      for (sleeper *other : cycle)
        if (victim->options.in_destructor)
          victim = other;
      victim->verdict = describe(cycle);
      victim->woken = true;
      victim->wakeup->notify_one();
    }
  }

  std::mutex mutex_;
  group sleepers_;
  std::list<std::condition_variable> wakeups_; ///< Not on loan.
};

/// Never destroyed, because a static pool may be destroyed at any time.
POOLTIDY_DETAIL_GLOBAL wait_graph &waits() {
  static wait_graph &graph = *new wait_graph;
  return graph;
}

/// Spins briefly, then sleeps. Returns false if the deadline passed.
template <class Condition>
bool wait_for(const Condition &awaited, const wait_options &options) {
  if (options.deadline && *options.deadline <= clock::now())
    return awaited.ready();
  return this_thread.spin.until([&] { return awaited.ready(); }) ||
         waits().sleep(awaited, options);
}

} // namespace pooltidy::detail

#endif
