// The optional bound on how many of a pool's tasks may wait to start.

#ifndef POOLTIDY_DETAIL_QUEUE_LIMIT_H
#define POOLTIDY_DETAIL_QUEUE_LIMIT_H

#include <pooltidy/detail/wait_graph.h>

#include <atomic>
#include <cstddef>
#include <limits>
#include <source_location>
#include <string>

namespace pooltidy::detail {

class queue_limit {
public:
  queue_limit(const pool_identity &pool, std::size_t limit) noexcept
      : pool_(pool), limit_(limit) {}

  std::size_t limit() const noexcept { return limit_; }
  bool unlimited() const noexcept {
    return limit_ == std::numeric_limits<std::size_t>::max();
  }

  /// Takes a place if there is one.
  bool try_enter() noexcept {
    for (std::size_t queued = queued_; queued < limit_;)
      if (queued_.compare_exchange_weak(queued, queued + 1))
        return true;
    return false;
  }

  /// Waits for a place. If none can ever come, it takes one too many.
  void enter(std::source_location where) {
    while (!try_enter())
      if (!wait_for(room(*this), {.where = where, .dispensable = true}))
        return exceed();
  }

  /// Takes a place even if there is none.
  void exceed() noexcept { ++queued_; }

  void leave() noexcept {
    if (!unlimited() && --queued_ < limit_ && watchers_ != 0)
      waits().wake(this, 1);
  }

private:
  class room final : public condition {
  public:
    explicit room(queue_limit &queue) : condition(&queue), queue_(queue) {}
    ~room() {
      if (watching_)
        --queue_.watchers_;
    }

    bool ready() const noexcept override {
      return queue_.queued_ < queue_.limit_;
    }
    void watch() const noexcept override {
      watching_ = true;
      ++queue_.watchers_;
    }
    bool blocked_by(stuck_threads &stuck) const override {
      return stuck.contains_all_of(queue_.pool_);
    }
    std::string describe() const override {
      return "room in the full queue of " + to_string(queue_.pool_);
    }
    clock::time_point in_line_until() const noexcept override {
      return clock::time_point::max();
    }

  private:
    queue_limit &queue_;
    mutable bool watching_ = false;
  };

  const pool_identity &pool_;
  const std::size_t limit_;
  std::atomic<std::size_t> queued_{0};
  std::atomic<std::size_t> watchers_{0};
};

} // namespace pooltidy::detail

#endif
