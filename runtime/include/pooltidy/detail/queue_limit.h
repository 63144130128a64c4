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

inline constexpr auto unlimited = std::numeric_limits<std::size_t>::max();

class queue_limit {
public:
  queue_limit(const pool_identity &pool, std::size_t limit) noexcept
      : pool_(pool), limit_(limit) {}

  /// Takes a place if there is one.
  bool try_enter() noexcept {
    if (limit_ == unlimited)
      return true;
    for (std::size_t queued = queued_; queued < limit_;)
      if (queued_.compare_exchange_weak(queued, queued + 1))
        return true;
    return false;
  }

  /// Waits for a place. Throws `starvation_error`.
  void enter(std::source_location where) {
    while (!try_enter())
      wait_for(room(*this), {.where = where});
  }

  /// Takes a place even if there is none.
  void barge() noexcept {
    if (limit_ != unlimited)
      ++queued_;
  }

  void leave() noexcept {
    if (limit_ == unlimited)
      return;
    --queued_;
    if (watchers_ != 0)
      waits().wake(this);
  }

private:
  class room final : public condition {
  public:
    explicit room(queue_limit &queue) : condition(&queue), queue_(queue) {}
    room(const room &) = delete;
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
    bool blocked_by(const stuck_threads &stuck) const override {
      return stuck.fill(&queue_.pool_);
    }
    std::string describe() const override {
      return "room in the full queue of " + to_string(queue_.pool_);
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
