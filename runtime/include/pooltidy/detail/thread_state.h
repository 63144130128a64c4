// What the runtime knows about the calling thread.

#ifndef POOLTIDY_DETAIL_THREAD_STATE_H
#define POOLTIDY_DETAIL_THREAD_STATE_H

#include <pooltidy/detail/spin.h>

#include <atomic>
#include <cstddef>
#include <source_location>
#include <string>

// There must be one of each global in a process, even when its shared
// libraries are built with -fvisibility=hidden.
#define POOLTIDY_DETAIL_GLOBAL [[gnu::visibility("default")]] inline

namespace pooltidy::detail {

class context_scope;
struct worker;

/// A thread pool, as deadlock detection sees it.
struct pool_identity {
  const std::string name;
  std::atomic<std::size_t> max_threads;
};

/// Its address identifies the thread.
struct thread_state {
  pool_identity *pool = nullptr; ///< Null unless this is a worker.
  worker *self = nullptr;
  const context_scope *context = nullptr;
  bool has_leased = false;
  adaptive_spin spin;
};

POOLTIDY_DETAIL_GLOBAL constinit thread_local thread_state this_thread;

inline std::string to_string(const std::source_location &where) {
  return std::string(where.file_name()) + ':' + std::to_string(where.line());
}

inline std::string to_string(const pool_identity &pool) {
  const std::size_t threads = pool.max_threads;
  return '\'' + pool.name + "' (" + std::to_string(threads) +
         (threads == 1 ? " thread)" : " threads)");
}

} // namespace pooltidy::detail

#endif
