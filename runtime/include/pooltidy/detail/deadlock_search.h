// Decides whether a wait can ever end.
//
// It supposes that every sleeper is stuck for good, follows the wait to the
// sleepers that it depends on, and strikes out any that could proceed even so,
// until nothing changes. Unrelated sleepers are never looked at.

#ifndef POOLTIDY_DETAIL_DEADLOCK_SEARCH_H
#define POOLTIDY_DETAIL_DEADLOCK_SEARCH_H

#include <pooltidy/detail/condition.h>
#include <pooltidy/detail/thread_state.h>

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace pooltidy::detail {

struct sleeper {
  const thread_state &thread;
  const condition &awaited;
  const wait_options &options;

  sleeper_link by_key{{}, this}, by_thread{{}, this}, by_pool{{}, this};
  bool enrolled = false;
  parker bed{};
  bool gives_up = false;
  std::string verdict{}; ///< The error to throw on waking.
  std::uint64_t struck_in = 0, suspected_in = 0;

  std::string describe() const {
    return (thread.pool ? "a worker of " + to_string(*thread.pool)
                        : "a thread") +
           (options.in_destructor ? " waits to destroy the object made"
                                  : " waits") +
           at(options.where) + " for " + awaited.describe();
  }
};

/// Sleepers, hashed by a number.
struct sleeper_table {
  std::array<list<sleeper_link>, 1024> buckets;

  list<sleeper_link> &operator[](std::uint64_t number) noexcept {
    return buckets[(number * 0x9e3779b97f4a7c15) >> 54];
  }
  list<sleeper_link> &operator[](const void *key) noexcept {
    return (*this)[reinterpret_cast<std::uintptr_t>(key)];
  }
};

class deadlock_search final : public stuck_threads {
public:
  /// What is kept from one search to the next.
  struct notes {
    std::uint64_t search = 0, pass = 0;
    std::vector<sleeper *> suspects, unexamined;
  };

  deadlock_search(sleeper_table &by_thread, notes &kept) noexcept
      : by_thread_(by_thread), notes_(kept) {}

  /// Whether `blocked(*this)` holds when only the truly stuck are left.
  template <class Blocked> bool confirms(Blocked blocked) {
    ++notes_.search;
    do {
      ++notes_.pass;
      notes_.suspects.clear();
      notes_.unexamined.clear();
      if (!blocked(*this))
        return false;
    } while (strike_one());
    return true;
  }

  /// After a confirmation, the sleepers that it rests on.
  const std::vector<sleeper *> &cycle() const noexcept {
    return notes_.suspects;
  }

  /// Room in a queue may be taken by another before the sleeper is woken for
  /// it, so that is not counted on. At worst the sleeper gives up a little
  /// early.
  static bool blocks(stuck_threads &stuck, const sleeper &waiter) {
    return (waiter.options.dispensable || !waiter.awaited.ready()) &&
           waiter.awaited.blocked_by(stuck);
  }

  bool contains(thread_id thread) override {
    for (const sleeper_link &link : by_thread_[thread])
      if (link.owner->thread.id == thread)
        return suspect(*link.owner);
    return false;
  }

  bool contains_all_of(const pool_identity &pool) override {
    if (pool.blocked < pool.max_threads)
      return false;
    for (const sleeper_link &link : pool.sleepers)
      if (proceeds(*link.owner))
        return false;
    for (const sleeper_link &link : pool.sleepers)
      suspect(*link.owner);
    return true;
  }

  bool contains_any_of(const pool_identity &pool) override {
    for (const sleeper_link &link : pool.sleepers)
      if (suspect(*link.owner))
        return true;
    return false;
  }

private:
  bool proceeds(const sleeper &other) const noexcept {
    return other.options.deadline || other.struck_in == notes_.search;
  }

  bool suspect(sleeper &other) {
    if (proceeds(other))
      return false;
    if (std::exchange(other.suspected_in, notes_.pass) != notes_.pass) {
      notes_.suspects.push_back(&other);
      notes_.unexamined.push_back(&other);
    }
    return true;
  }

  bool strike_one() {
    while (!notes_.unexamined.empty()) {
      sleeper &next = *notes_.unexamined.back();
      notes_.unexamined.pop_back();
      if (!blocks(*this, next)) {
        next.struck_in = notes_.search;
        return true;
      }
    }
    return false;
  }

  sleeper_table &by_thread_;
  notes &notes_;
};

} // namespace pooltidy::detail

#endif
