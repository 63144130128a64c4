// A pool of connections, or of anything else that is counted and reused.
//
//   // 8 threads that hold up to 3 each: a capacity below 17 is refused.
//   const pooltidy::demand users{.threads = 8, .held = 3};
//   pooltidy::resource_pool<connection> db(17, users, open);
//   auto lease = db.acquire();
//   lease->execute("...");
//
// Any thread may call any member. Waiting requests are served in order, except
// that one which can be met passes one which cannot: making it wait could
// deadlock a pool that is large enough. The pool must outlive its leases.

#ifndef POOLTIDY_RESOURCE_POOL_H
#define POOLTIDY_RESOURCE_POOL_H

#include <pooltidy/detail/lender.h>
#include <pooltidy/errors.h>
#include <pooltidy/sizing.h>

#include <chrono>
#include <concepts>
#include <cstddef>
#include <functional>
#include <memory>
#include <source_location>
#include <stdexcept>
#include <string>
#include <utility>

namespace pooltidy {

template <class T> struct resource_options {
  /// Makes each resource when it is first needed, instead of all at the start.
  bool on_demand = false;
  /// Asked before a resource is lent again. One that fails is replaced.
  std::function<bool(T &)> check{};
};

template <class T> class resource_pool {
  using location = std::source_location;

  struct slot : detail::loan {
    slot() noexcept {}
    ~slot() { clear(); }

    void clear() noexcept {
      if (std::exchange(filled, false))
        std::destroy_at(std::addressof(value));
    }

    union {
      T value;
    };
  };

  static slot &slot_of(detail::loan *held) noexcept {
    return static_cast<slot &>(*held);
  }

public:
  /// One or more resources, returned on destruction.
  class lease {
  public:
    lease() noexcept = default;
    lease(lease &&other) noexcept { *this = std::move(other); }
    ~lease() { release(); }

    lease &operator=(lease &&other) noexcept {
      if (this == &other)
        return *this;
      release();
      pool_ = other.pool_;
      if ((first_ = std::exchange(other.first_, nullptr)))
        pool_->lender_.locate(first_, this);
      return *this;
    }

    /// False after a timeout, a move, `release()` or `discard()`.
    explicit operator bool() const noexcept { return first_ != nullptr; }

    /// These throw `std::out_of_range` for a resource that is not held.
    T &operator*() const { return (*this)[0]; }
    T *operator->() const { return std::addressof(**this); }
    T &operator[](std::size_t index) const {
      for (detail::loan *each = first_; each; each = each->next)
        if (index-- == 0)
          return slot_of(each).value;
      throw std::out_of_range("the lease does not hold that resource");
    }

    /// Returns the resources early.
    void release() noexcept {
      if (first_)
        pool_->lender_.give_back(std::exchange(first_, nullptr));
    }

    /// Destroys the resources. The pool makes others when it needs them.
    void discard() noexcept {
      for (detail::loan *each = first_; each; each = each->next)
        slot_of(each).clear();
      release();
    }

  private:
    friend resource_pool;

    // Delegating makes the destructor run if `prepare` throws.
    lease(resource_pool &owner, detail::loan *first) : lease() {
      pool_ = &owner;
      first_ = first;
      for (detail::loan *each = first; each; each = each->next)
        if (!each->filled || owner.check_) [[unlikely]]
          owner.prepare(slot_of(each));
      owner.lender_.locate(first, this);
    }

    resource_pool *pool_ = nullptr;
    detail::loan *first_ = nullptr;
  };

  /// Calls `make()` `capacity` times, unless that is left until they are
  /// needed. Later calls are made by `acquire`, so by several threads at once.
  template <std::invocable Make>
  resource_pool(std::size_t capacity, Make make,
                resource_options<T> options = {},
                location where = location::current())
      : resource_pool(capacity, demand{1, 1}, std::move(make),
                      std::move(options), where) {}

  /// Also throws `std::invalid_argument`, before making anything, if `capacity`
  /// is below Tn * (Cm - 1) + 1.
  template <std::invocable Make>
  resource_pool(std::size_t capacity, demand users, Make make,
                resource_options<T> options = {},
                location where = location::current())
      : fill_([shared = std::make_shared<Make>(std::move(make))](slot &empty) {
          ::new (const_cast<void *>(static_cast<const void *>(
              std::addressof(empty.value)))) T((*shared)());
          empty.filled = true;
        }),
        check_(std::move(options.check)),
        slots_(std::make_unique<slot[]>(checked(capacity, users))),
        lender_(where) {
    for (std::size_t i = 0; i < capacity; ++i) {
      if (!options.on_demand)
        fill_(slots_[i]);
      lender_.add(slots_[i]);
    }
  }

  resource_pool(const resource_pool &) = delete;
  resource_pool &operator=(const resource_pool &) = delete;

  /// Waits until `count` resources are free, and takes them in one step. Throws
  /// `starvation_error` if their holders are waiting on each other, and what
  /// `make` or `check` throws.
  [[nodiscard]] lease acquire(std::size_t count = 1,
                              location where = location::current()) {
    detail::loan *taken = lender_.try_take(count);
    return lease(*this, taken ? taken : lender_.take(count, {.where = where}));
  }

  /// As `acquire`, but returns an empty lease once `time` has passed.
  template <class Rep, class Period>
  [[nodiscard]] lease try_acquire_for(std::chrono::duration<Rep, Period> time,
                                      std::size_t count = 1) {
    detail::loan *taken = lender_.try_take(count);
    if (!taken && time > time.zero())
      taken = lender_.take(count, {.deadline = detail::deadline_after(time)});
    return lease(*this, taken);
  }

  [[nodiscard]] std::size_t capacity() const noexcept {
    return lender_.capacity();
  }

  /// How many are not lent, whether they have been made or not.
  [[nodiscard]] std::size_t available() const noexcept {
    return lender_.available();
  }

private:
  static std::size_t checked(std::size_t capacity, demand users) {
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
    return capacity;
  }

  /// A resource whose check throws is broken too.
  [[gnu::noinline]] void prepare(slot &taken) {
    try {
      if (taken.filled && check_(taken.value))
        return;
    } catch (...) {
      taken.clear();
      throw;
    }
    taken.clear();
    fill_(taken);
  }

  const std::function<void(slot &)> fill_;
  const std::function<bool(T &)> check_;
  const std::unique_ptr<slot[]> slots_;
  detail::lender lender_;
};

} // namespace pooltidy

#endif
