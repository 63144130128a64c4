// The rest of a suspended coroutine, as a task.

#ifndef POOLTIDY_DETAIL_RESUMPTION_H
#define POOLTIDY_DETAIL_RESUMPTION_H

#include <pooltidy/detail/future_task.h>
#include <pooltidy/detail/submission.h>

#include <coroutine>
#include <span>
#include <string>
#include <utility>

namespace pooltidy::detail {

/// `Task` is a `future_task`. After any member that suspends it, the coroutine
/// may already be running elsewhere, or be gone.
template <class Task> class resumption : public Task {
public:
  explicit resumption(std::source_location where = {}) noexcept
      : Task({.in_caller = this_thread().id, .where = where}) {}

  /// Throws `shutdown_error`, and the coroutine then goes on where it is.
  void move_to(scheduler &target, std::coroutine_handle<> coroutine) {
    submission entry(target, if_full::exceed);
    suspend(coroutine, entry.origin().pool, nullptr);
    entry.resume(*this);
  }

  /// Goes on once `input` has ended: on the caller's pool, or else on the pool
  /// that ended it.
  void follow(future_task &input, std::coroutine_handle<> coroutine) noexcept {
    scheduler *const home = home_ = scheduler::current();
    suspend(coroutine, home, &input);
    if (home)
      submission(*home, if_full::exceed).expect(*this);
    this->follow_inputs();
  }

  std::span<job *const> inputs() const noexcept override {
    return {&input_, input_ ? 1u : 0u};
  }
  bool droppable() const noexcept override { return false; }
  void drop() noexcept override { run(); }

  void run() noexcept override {
    this->begin();
    const context values = std::move(this->context_);
    const override_with installed(this_thread().context, values.get());
    coroutine_.resume();
  }

protected:
  ~resumption() override = default;

  virtual void suspend(std::coroutine_handle<> coroutine,
                       const pool_identity *on, job *input) noexcept {
    coroutine_ = coroutine;
    input_ = input;
    this->pool = on;
    this->runner = 0;
  }

  std::coroutine_handle<> coroutine_;

private:
  void inputs_ended() noexcept override {
    if (home_)
      return submission::deliver(*home_, *this);
    scheduler *here = scheduler::current();
    if (!here)
      return run();
    this->pool = here;
    submission(*here).resume(*this);
  }

  scheduler *home_ = nullptr;
  job *input_ = nullptr;
};

/// Serves one `co_await` in a coroutine of any other type.
class guest_resumption final : public resumption<future_task> {};

/// The task behind the future of a coroutine, for all of its life.
template <class R>
class coroutine_task final : public resumption<result_task<R>> {
public:
  coroutine_task(address_range frame, std::source_location where) noexcept
      : resumption<result_task<R>>(where), frame_(frame),
        values_(this->context_.get()) {
    enter();
  }

  void run() noexcept override { this->coroutine_.resume(); }

  /// Gives the thread the coroutine's task-locals, unless it has them.
  void enter() noexcept {
    if (std::exchange(entered_, true))
      return;
    this->begin();
    thread_state &me = this_thread();
    outer_values_ = std::exchange(me.context, values_);
    outer_filling_ = std::exchange(me.filling, {this, frame_});
  }

  /// For an awaiter that the runtime knows nothing about.
  void suspend_elsewhere() noexcept {
    suspend({}, nullptr, nullptr);
    this->set_aside();
  }

  void fail() { this->failed = std::make_unique<failure>(this_thread().pool); }

  /// The frame is gone.
  void end() noexcept {
    leave();
    this->context_.reset();
    this->finish();
  }

private:
  void suspend(std::coroutine_handle<> coroutine, const pool_identity *on,
               job *input) noexcept override {
    leave();
    resumption<result_task<R>>::suspend(coroutine, on, input);
  }

  void leave() noexcept {
    if (!std::exchange(entered_, false))
      return;
    thread_state &me = this_thread();
    values_ = std::exchange(me.context, outer_values_);
    me.filling = outer_filling_;
  }

  std::string describe() const override {
    return "the coroutine" + at(this->submitted_at_) + this->whereabouts();
  }

  const address_range frame_;
  /// Kept alive by `context_`, or by a scope in the frame.
  const bindings *values_;
  const bindings *outer_values_ = nullptr;
  job_memory outer_filling_;
  bool entered_ = false;
};

} // namespace pooltidy::detail

#endif
