// A task of a task_group, and the part of the group that its tasks see.

#ifndef POOLTIDY_DETAIL_GROUP_MEMBER_H
#define POOLTIDY_DETAIL_GROUP_MEMBER_H

#include <pooltidy/detail/scheduler.h>

#include <atomic>
#include <memory>
#include <mutex>
#include <stop_token>
#include <utility>

namespace pooltidy::detail {

class group_state : public scope {
public:
  group_state(scheduler &on, bool cancel_on_failure) noexcept
      : pool(on), cancels_on_failure(cancel_on_failure) {
    const thread_state &me = this_thread();
    // A group anywhere else may outlive the running task.
    if (const std::uintptr_t place = me.place_on_stack(this);
        place != 0 && place < me.frame) {
      parent = me.enclosing;
      if (me.pool == &on)
        clear_at.store(parent->clear_at.load(std::memory_order_relaxed),
                       std::memory_order_relaxed);
    }
  }

  bool cancelled() const noexcept {
    return cancelled_.load(std::memory_order_relaxed);
  }

  [[gnu::noinline]] void cancel() noexcept {
    std::unique_lock guard(stop_lock_);
    cancelled_ = true;
    if (!stop_)
      return;
    std::stop_source source = stop_->source;
    guard.unlock();
    source.request_stop();
  }

  [[gnu::noinline]] void end_cancellation() noexcept {
    std::unique_ptr<linked_source> used;
    const std::lock_guard guard(stop_lock_);
    cancelled_ = false;
    used.swap(stop_);
  }

  std::stop_token stop_token() {
    const std::lock_guard guard(stop_lock_);
    if (!stop_) {
      stop_ = std::make_unique<linked_source>(pool.stop_token());
      if (cancelled())
        stop_->source.request_stop();
    }
    return stop_->source.get_token();
  }

  scheduler &pool;
  const bool cancels_on_failure;

private:
  /// Made only for a task that takes a token.
  struct linked_source {
    struct pass_on {
      std::stop_source to;
      void operator()() const noexcept { std::stop_source(to).request_stop(); }
    };

    explicit linked_source(std::stop_token outer)
        : link(std::move(outer), pass_on{source}) {}

    std::stop_source source;
    std::stop_callback<pass_on> link;
  };

  std::atomic<bool> cancelled_{false};
  spin_lock stop_lock_;
  std::unique_ptr<linked_source> stop_;
};

class group_member : public awaited_task {
public:
  [[gnu::always_inline]] group_member(const task_origin &origin,
                                      group_state &of) noexcept
      : awaited_task(origin), group_(of) {
    thread_state &me = this_thread();
    earlier_ = std::exchange(
        me.recent_members[me.members_added++ % me.recent_members.size()], this);
  }

  /// For a walk along siblings that other cores have run.
  void prefetch_earlier() const noexcept {
    prefetch(earlier_, sizeof(group_member));
  }

  /// Runs it, if `wanted`, and destroys its captures. That is all that the
  /// group's waiter needs, since nobody else is to be told.
  virtual void execute(bool wanted) noexcept = 0;

  void run() noexcept final {
    stamp_start();
    execute(!group_.cancelled());
    mark_done();
  }
  void drop() noexcept final {
    fail_as_dropped();
    skip();
  }
  void skip() noexcept {
    execute(false);
    mark_done();
  }
  const scope *group() const noexcept final { return &group_; }

  group_member *sibling = nullptr; ///< The next older task of its group.

protected:
  group_state &group_;

private:
  const void *earlier_;
};

template <class F> class group_member_with final : public group_member {
public:
  template <class Make>
  group_member_with(const task_origin &origin, group_state &of, Make make)
      : group_member(origin, of) {
    function_.build(*this, make);
  }

  [[gnu::noinline]] void execute(bool wanted) noexcept override {
    if (wanted)
      call(group_, [this] { (void)function_(); });
    if (failed && group_.cancels_on_failure) [[unlikely]]
      group_.cancel();
    function_.destroy();
  }

private:
  captures<F> function_;
};

} // namespace pooltidy::detail

#endif
