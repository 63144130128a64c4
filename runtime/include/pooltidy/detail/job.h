// A task or a coroutine, as deadlock detection sees it: it runs on a thread, or
// waits for a pool and for the jobs whose results it needs.
//
// A search marks each job that it reads as watched. A watched job takes the
// graph's mutex before it lets go of its inputs and when it ends, so that they
// and its pool outlive the search, and searches again when it is set aside.

#ifndef POOLTIDY_DETAIL_JOB_H
#define POOLTIDY_DETAIL_JOB_H

#include <pooltidy/detail/wait_graph.h>

#include <atomic>
#include <cstdint>
#include <span>
#include <vector>

namespace pooltidy::detail {

class job {
public:
  job(const pool_identity *on, thread_id in_caller) noexcept
      : pool(on), runner(in_caller) {}
  job(const job &) = delete;
  job &operator=(const job &) = delete;

  /// True makes all that the job did visible to the caller.
  bool done() const noexcept {
    return flags_.load(std::memory_order_acquire) & done_flag;
  }

  /// Returns false if it is done already.
  bool watch() const noexcept {
    return !(flags_.fetch_or(watched_flag) & done_flag);
  }

  /// Valid only until it starts.
  virtual std::span<job *const> inputs() const noexcept { return {}; }

  /// `served` is a pool whose part in this the waiter would do itself.
  bool blocked_by(stuck_threads &stuck,
                  const pool_identity *served = nullptr) const {
    std::vector<const job *> rest;
    for (const job *next = this;; next = rest.back(), rest.pop_back()) {
      if (!next->watch()) {
        // It holds nothing up.
      } else if (const thread_id thread = next->runner) {
        if (stuck.contains(thread))
          return true;
      } else {
        const pool_identity *needed = next->pool;
        if (needed && needed != served && stuck.contains_all_of(*needed))
          return true;
        // A job is the input of at most one, so any loop comes back here.
        for (const job *input : next->inputs())
          if (input != this)
            rest.push_back(input);
      }
      if (rest.empty())
        return false;
    }
  }

  /// To be called before another thread can start it. A sleeper may have
  /// counted on the calling thread for what now depends on this job.
  void set_aside() const noexcept {
    if (watched()) [[unlikely]]
      search_again();
  }

  std::atomic<const pool_identity *> pool; ///< May dangle once it is done.
  std::atomic<thread_id> runner;

protected:
  enum : std::uint8_t {
    done_flag = 1,
    watched_flag = 2,
    abandoned_flag = 4, ///< Its future is gone.
    followed_flag = 8,  ///< It is the input of another.
    stamped_flag = 16,  ///< It has noted when it started.
  };

  ~job() = default;

  bool watched() const noexcept { return flags_ & watched_flag; }

  mutable std::atomic<std::uint8_t> flags_{0};

private:
  [[gnu::noinline]] void search_again() const noexcept {
    waits().reconsider(
        [this](stuck_threads &stuck) { return blocked_by(stuck); });
  }
};

} // namespace pooltidy::detail

#endif
