// A pool of connections, or of anything else that is counted and reused.
//
//   // 8 threads that hold up to 3 each: a capacity below 17 is refused.
//   const pooltidy::demand users{.threads = 8, .held = 3};
//   pooltidy::resource_pool<connection> db(17, users, open);
//   auto lease = db.acquire();
//   lease->execute("...");
//
// Any thread may call any member. Requests are served in order, except that one
// which can be met passes one which cannot: making it wait could deadlock a
// pool that is large enough. The pool must outlive its leases.

#ifndef POOLTIDY_RESOURCE_POOL_H
#define POOLTIDY_RESOURCE_POOL_H

#include <pooltidy/detail/wait_graph.h>
#include <pooltidy/errors.h>
#include <pooltidy/sizing.h>

#include <atomic>
#include <chrono>
#include <concepts>
#include <cstddef>
#include <deque>
#include <mutex>
#include <source_location>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace pooltidy {

template <class T> class resource_pool {
  using location = std::source_location;

  struct slot {
    template <class Make> explicit slot(Make &make) : value(make()) {}

    T value;
    slot *next = nullptr; ///< In the free list, or in the same lease.
    const detail::thread_state *holder = nullptr;
  };

public:
  /// One or more resources, returned on destruction. A lease belongs to the
  /// thread that took it, so it can be neither copied nor moved.
  class lease {
  public:
    lease(const lease &) = delete;
    lease &operator=(const lease &) = delete;
    ~lease() { release(); }

    /// False after a timeout or `release()`.
    explicit operator bool() const noexcept { return first_ != nullptr; }

    /// These throw `std::out_of_range` for a resource that is not held.
    T &operator*() const { return (*this)[0]; }
    T *operator->() const { return std::addressof(**this); }
    T &operator[](std::size_t index) const {
      for (slot *each = first_; each; each = each->next)
        if (index-- == 0)
          return each->value;
      throw std::out_of_range("the lease does not hold that resource");
    }

    /// Returns the resources early.
    void release() noexcept {
      if (first_)
        pool_.give_back(std::exchange(first_, nullptr));
    }

  private:
    friend resource_pool;
    lease(resource_pool &owner, slot *first) noexcept
        : pool_(owner), first_(first) {}

    resource_pool &pool_;
    slot *first_;
  };

  /// Calls `make()` `capacity` times.
  template <std::invocable Make>
  resource_pool(std::size_t capacity, Make make,
                location where = location::current())
      : resource_pool(capacity, demand{1, 1}, std::move(make), where) {}

  /// Also throws `std::invalid_argument`, before making anything, if `capacity`
  /// is below Tn * (Cm - 1) + 1.
  template <std::invocable Make>
  resource_pool(std::size_t capacity, demand users, Make make,
                location where = location::current())
      : made_at_(where) {
    check(capacity, users);
    for (; available_ < capacity; ++available_) {
      slot &added = slots_.emplace_back(make);
      added.next = std::exchange(free_, &added);
    }
  }

  resource_pool(const resource_pool &) = delete;
  resource_pool &operator=(const resource_pool &) = delete;

  /// Waits until `count` resources are free, and takes them in one step. Throws
  /// `starvation_error` if their holders are waiting on each other.
  [[nodiscard]] lease acquire(std::size_t count = 1,
                              location where = location::current()) {
    return lease(*this, take(count, {.where = where}));
  }

  /// As `acquire`, but returns an empty lease once `time` has passed.
  template <class Rep, class Period>
  [[nodiscard]] lease try_acquire_for(std::chrono::duration<Rep, Period> time,
                                      std::size_t count = 1) {
    return lease(*this,
                 take(count, {.deadline = detail::deadline_after(time)}));
  }

  [[nodiscard]] std::size_t capacity() const noexcept { return slots_.size(); }

  [[nodiscard]] std::size_t available() const {
    const std::lock_guard lock(mutex_);
    return available_;
  }

private:
  struct request final : detail::condition {
    request(const resource_pool &from, std::size_t wanted)
        : condition(&from), pool(from), count(wanted) {}

    bool ready() const noexcept override { return granted != nullptr; }
    bool blocked_by(const detail::stuck_threads &stuck) const override {
      const std::lock_guard lock(pool.mutex_);
      std::size_t obtainable = 0;
      for (const slot &each : pool.slots_)
        obtainable += !stuck.contains(each.holder);
      return !ready() && obtainable < count;
    }
    std::string describe() const override {
      return std::to_string(count) + " of the " +
             std::to_string(pool.capacity()) + " resources of the pool at " +
             detail::to_string(pool.made_at_);
    }

    const resource_pool &pool;
    const std::size_t count;
    const detail::thread_state &thread = detail::this_thread;
    std::atomic<slot *> granted{nullptr};
  };

  static void check(std::size_t capacity, demand users) {
    if (capacity == 0 || std::cmp_greater(capacity, PTRDIFF_MAX))
      throw std::invalid_argument("a capacity must be at least 1");
    const auto needed = connections_needed(users.threads, users.held);
    const std::string who = std::to_string(users.threads) +
                            " threads holding " + std::to_string(users.held) +
                            " each";
    if (!needed)
      throw std::invalid_argument("no capacity can be computed for " + who);
    if (capacity < *needed)
      throw std::invalid_argument(who + " need a capacity of " +
                                  std::to_string(*needed) + ", not " +
                                  std::to_string(capacity));
  }

  slot *take(std::size_t count, const detail::wait_options &options) {
    request mine(*this, count);
    if (count == 0 || count > capacity())
      throw std::invalid_argument("cannot acquire " + mine.describe());
    detail::this_thread.has_leased = true;
    {
      const std::lock_guard lock(mutex_);
      if (grant(mine))
        return mine.granted;
      waiting_.push_back(&mine);
    }
    try {
      detail::wait_for(mine, options);
    } catch (...) {
      give_back(withdraw(mine));
      throw;
    }
    return withdraw(mine);
  }

  /// Returns what was granted, which may be after the wait gave up.
  slot *withdraw(request &mine) noexcept {
    const std::lock_guard lock(mutex_);
    if (!mine.ready())
      std::erase(waiting_, &mine);
    return mine.granted;
  }

  bool grant(request &wanted) noexcept {
    if (wanted.count > available_)
      return false;
    slot *taken = nullptr;
    for (std::size_t i = 0; i < wanted.count; ++i) {
      slot *each = std::exchange(free_, free_->next);
      each->holder = &wanted.thread;
      each->next = std::exchange(taken, each);
    }
    available_ -= wanted.count;
    wanted.granted = taken;
    return true;
  }

  /// Hands resources straight to waiters, so that only those served wake up.
  void give_back(slot *returned) noexcept {
    bool served = false;
    {
      const std::lock_guard lock(mutex_);
      for (; returned; ++available_) {
        slot *each = std::exchange(returned, returned->next);
        each->holder = nullptr;
        each->next = std::exchange(free_, each);
      }
      for (auto it = waiting_.begin(); it != waiting_.end() && available_;) {
        const bool granted = grant(**it);
        it = granted ? waiting_.erase(it) : it + 1;
        served |= granted;
      }
    }
    if (served)
      detail::waits().wake(this);
  }

  const location made_at_;
  std::deque<slot> slots_;
  mutable std::mutex mutex_; ///< Taken after the wait graph's, never before.
  slot *free_ = nullptr;
  std::size_t available_ = 0;
  std::vector<request *> waiting_;
};

} // namespace pooltidy

#endif
