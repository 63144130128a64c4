// What a thread can wait for, as deadlock detection sees it.

#ifndef POOLTIDY_DETAIL_CONDITION_H
#define POOLTIDY_DETAIL_CONDITION_H

#include <pooltidy/detail/deadline.h>
#include <pooltidy/detail/list.h>
#include <pooltidy/detail/os_thread.h>

#include <atomic>
#include <cstddef>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <source_location>
#include <string>

namespace pooltidy::detail {

struct sleeper;

struct sleeper_link : list_node {
  sleeper *owner;
};

using error_handler = std::function<void(std::exception_ptr)>;

/// The part of a thread pool that its tasks and its waiters know.
struct pool_identity {
  const std::string name;
  const std::shared_ptr<const error_handler> on_error; ///< May be null.
  std::atomic<std::size_t> max_threads;
  // Its workers that are in the wait graph, written under the graph's mutex.
  mutable list<sleeper_link> sleepers{};
  std::atomic<std::size_t> blocked{0};
};

inline std::string to_string(const std::source_location &where) {
  return std::string(where.file_name()) + ':' + std::to_string(where.line());
}

/// Some calls cannot know their caller's place.
inline std::string at(const std::source_location &where) {
  return where.line() == 0 ? "" : " at " + to_string(where);
}

inline std::string to_string(const pool_identity &pool) {
  const std::size_t threads = pool.max_threads;
  return '\'' + pool.name + "' (" + std::to_string(threads) +
         (threads == 1 ? " thread)" : " threads)");
}

/// Threads that are supposed never to run again.
class stuck_threads {
public:
  virtual bool contains(thread_id thread) = 0;
  virtual bool contains_all_of(const pool_identity &pool) = 0;
  virtual bool contains_any_of(const pool_identity &pool) = 0;

protected:
  ~stuck_threads() = default;
};

/// Something to wait for. Whoever makes it ready calls `wake(key)` afterwards.
class condition {
public:
  explicit condition(const void *wake_key) noexcept : key(wake_key) {}
  condition(const condition &) = delete;

  virtual bool ready() const noexcept = 0;
  /// Announces a sleeper, for those that call `wake` only when there is one.
  virtual void watch() const noexcept {}
  /// Whether it can never be ready while these threads sleep.
  virtual bool blocked_by(stuck_threads &stuck) const = 0;
  /// Whether a thread that `blocked_by` does not know of may make it ready.
  virtual bool may_depend_on_anyone() const noexcept { return false; }
  /// Completes "waits for ...". Called only when it is not ready.
  virtual std::string describe() const = 0;
  /// Until when the wait that just ended was spent in line behind other work.
  virtual clock::time_point in_line_until() const noexcept { return {}; }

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
  /// The waiter can do without, so it breaks a cycle by giving up.
  bool dispensable = false;
};

} // namespace pooltidy::detail

#endif
