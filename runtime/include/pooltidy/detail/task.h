// A task is one recycled block: its queue links, its callable and, if someone
// can wait for it, its outcome.

#ifndef POOLTIDY_DETAIL_TASK_H
#define POOLTIDY_DETAIL_TASK_H

#include <pooltidy/detail/failure.h>
#include <pooltidy/detail/job.h>
#include <pooltidy/detail/scope.h>
#include <pooltidy/task_local.h>

#include <atomic>
#include <concepts>
#include <functional>
#include <memory>
#include <source_location>
#include <stop_token>
#include <type_traits>
#include <utility>

namespace pooltidy::detail {

template <class F, class... Args>
concept task_function =
    std::constructible_from<std::decay_t<F>, F> &&
    (std::invocable<std::decay_t<F>, std::decay_t<Args>...> ||
     std::invocable<std::decay_t<F>, std::stop_token, std::decay_t<Args>...>);

/// A callable of no arguments, with `source`'s stop token if it needs one.
template <class Source, class F, class... Args>
auto bind_task(Source &source, F &&function, Args &&...args) {
  if constexpr (!std::invocable<std::decay_t<F>, std::decay_t<Args>...>)
    return std::bind_front(std::forward<F>(function), source.stop_token(),
                           std::forward<Args>(args)...);
  else if constexpr (sizeof...(Args) != 0)
    return std::bind_front(std::forward<F>(function),
                           std::forward<Args>(args)...);
  else
    return std::decay_t<F>(std::forward<F>(function));
}

/// A task's callable, which dies before the task does. `Make` returns it, so
/// that it is built in place, and only once the task has been accepted.
template <class F> class captures {
public:
  captures() noexcept {}
  ~captures() {}

  template <class Make> void build(job &owner, Make &make) {
    auto *place = static_cast<void *>(std::addressof(function_));
    if constexpr (std::is_trivially_destructible_v<F>) {
      ::new (place) F(make());
    } else {
      const override_with filling(this_thread().filling,
                                  {&owner, {place, sizeof(F)}});
      ::new (place) F(make());
    }
  }

  template <class... Args> decltype(auto) operator()(Args &&...args) {
    return std::invoke(std::move(function_), std::forward<Args>(args)...);
  }

  void destroy() noexcept { std::destroy_at(std::addressof(function_)); }

private:
  union {
    F function_;
  };
};

struct task_origin {
  const pool_identity *pool = nullptr;
  thread_id in_caller = 0; ///< The thread that is to run it without queueing.
  std::source_location where{};
};

class task_queue;

/// Whoever takes it from its queue must run it or drop it.
class task : public job, public list_node, public recycled {
public:
  explicit task(const task_origin &origin) noexcept
      : job(origin.pool, origin.in_caller) {}

  /// It may be gone afterwards.
  virtual void run() = 0;
  /// False for the rest of some work that has begun.
  virtual bool droppable() const noexcept { return true; }
  virtual void drop() noexcept = 0;
  virtual const scope *group() const noexcept { return nullptr; }

  bool is_part_of(const scope &whole) const noexcept {
    return group() && group()->lies_within(whole);
  }

  std::atomic<task_queue *> queue{nullptr};
  const task *later = nullptr; ///< A few places behind it. Only to prefetch.
  clock::time_point stamp;     ///< When it was queued, if its pool measures.

protected:
  ~task() = default;

  context context_ = context_scope::capture();
};

/// A task that nobody waits for.
template <class F, bool Droppable = true>
class posted_task final : public task {
public:
  template <class Make>
  posted_task(const task_origin &origin, Make make) : task(origin) {
    function_.build(*this, make);
  }

  void run() override {
    {
      const override_with values(this_thread().context, context_.get());
      call_unawaited(*pool.load(std::memory_order_relaxed),
                     [this] { (void)function_(); });
    }
    function_.destroy();
    delete this;
  }
  bool droppable() const noexcept override { return Droppable; }
  void drop() noexcept override {
    function_.destroy();
    delete this;
  }

private:
  captures<F> function_;
};

/// A task with a waiter, which destroys it.
class awaited_task : public task {
public:
  explicit awaited_task(const task_origin &origin) noexcept
      : task(origin), submitted_at_(origin.where) {}
  [[gnu::always_inline]] virtual ~awaited_task() = default;

  /// Ready when the task is done. For a waiter that helps, also when it is
  /// called to.
  class completion final : public condition {
  public:
    explicit completion(const awaited_task &awaited,
                        const scope *helped = nullptr) noexcept
        : condition(&awaited), task_(awaited), helped_(helped),
          served_(helped ? this_thread().pool : nullptr) {}

    bool ready() const noexcept override {
      return task_.done() || (helped_ && !helped_->helper);
    }
    void watch() const noexcept override { task_.watch(); }
    bool blocked_by(stuck_threads &stuck) const override {
      return task_.blocked_by(stuck, served_);
    }
    std::string describe() const override { return task_.describe(); }
    clock::time_point in_line_until() const noexcept override {
      if (task_.flags_ & stamped_flag)
        return task_.stamp;
      return task_.queue ? clock::time_point::max() : clock::time_point();
    }

  private:
    const awaited_task &task_;
    const scope *const helped_;
    const pool_identity *const served_;
  };

  bool wait(const wait_options &options) const {
    return done() || wait_for(completion(*this), options);
  }

  std::unique_ptr<failure> failed; ///< The waiter's, once the task is done.

protected:
  virtual std::string describe() const {
    return "the task submitted" + at(submitted_at_) + whereabouts();
  }

  std::string whereabouts() const {
    const pool_identity *on = pool;
    return !on ? ""
               : (runner  ? ", running on "
                  : queue ? ", queued on "
                          : ", to run on ") +
                     to_string(*on);
  }

  /// Tells a waiter that measures how much of its wait was spent in the queue.
  void stamp_start() noexcept {
    if (watched()) [[unlikely]] {
      stamp = clock::now();
      flags_ |= stamped_flag;
    }
  }

  /// Calls `body` with the submitter's task-locals, and keeps what it throws.
  /// It must be inlined in a function that is not, whose frame it records.
  template <class Body>
  [[gnu::always_inline]] void call(scope &within, Body body) noexcept {
    thread_state &me = this_thread();
    {
      const override_with values(me.context, context_.get());
      const override_with enclosing(me.enclosing, &within);
      const override_with frame(
          me.frame, reinterpret_cast<std::uintptr_t>(__builtin_dwarf_cfa()));
      try {
        body();
      } catch (...) {
        // NOLINTNEXTLINE(bugprone-unhandled-exception-at-new)
        failed = std::make_unique<failure>(pool.load());
      }
    }
    context_.reset();
  }

  void fail_as_dropped() noexcept { failed = std::make_unique<failure>(*pool); }

  /// Returns the flags as they were. The waiter may destroy the task at once.
  std::uint8_t mark_done() noexcept {
    const std::uint8_t before = flags_.fetch_or(done_flag);
    if (before & watched_flag)
      waits().wake(this);
    return before;
  }

  const std::source_location submitted_at_;
};

} // namespace pooltidy::detail

#endif
