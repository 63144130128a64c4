// The task behind a future. It may follow others: it then starts when they have
// all ended.

#ifndef POOLTIDY_DETAIL_FUTURE_TASK_H
#define POOLTIDY_DETAIL_FUTURE_TASK_H

#include <pooltidy/detail/task.h>

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

namespace pooltidy::detail {

class future_task : public awaited_task, public scope {
public:
  using awaited_task::awaited_task;

  /// Gives up the future's share.
  void release() noexcept {
    if (done() || flags_.fetch_or(abandoned_flag) & done_flag)
      delete this;
  }

  bool awaits_inputs() const noexcept { return holds_ != 0; }

  /// Keeps it from starting, and so its inputs alive, if it still awaits them.
  bool hold() noexcept {
    for (std::uint32_t holds = holds_; holds != 0;)
      if (holds_.compare_exchange_weak(holds, holds + 1))
        return true;
    return false;
  }

  void let_go() noexcept {
    if (--holds_ == 0)
      inputs_ended();
  }

  /// Has each input let go of it when that ends. It may be gone afterwards.
  void follow_inputs() noexcept {
    set_aside();
    const std::span<job *const> all = inputs();
    holds_ = static_cast<std::uint32_t>(all.size() + 1);
    for (job *each : all) {
      auto &input = static_cast<future_task &>(*each);
      input.follower_ = this;
      if (input.flags_.fetch_or(followed_flag) & done_flag)
        --holds_;
    }
    if (const void *key = call_helper())
      waits().wake(key);
    let_go();
  }

protected:
  virtual void inputs_ended() noexcept {}

  /// Must come before anything happens to the inputs.
  void begin() noexcept {
    runner = this_thread().id;
    if (watched())
      waits().await_search();
  }

  /// Whatever runs it cannot end before it does.
  template <class Body> [[gnu::always_inline]] void call(Body body) noexcept {
    parent = this_thread().enclosing;
    awaited_task::call(*this, body);
  }

  void finish() noexcept {
    const std::uint8_t before = mark_done();
    if (before & abandoned_flag)
      delete this;
    else if (before & followed_flag)
      follower_->let_go();
  }

private:
  std::atomic<std::uint32_t> holds_{0};
  future_task *follower_ = nullptr;
};

struct task_releaser {
  void operator()(future_task *shared) const noexcept { shared->release(); }
};

template <class R>
using stored_result =
    std::conditional_t<std::is_reference_v<R>,
                       std::reference_wrapper<std::remove_reference_t<R>>, R>;

/// A task with room for a result.
template <class R> class result_task : public future_task {
public:
  using future_task::future_task;

  /// Returns the result of a task that is done, or throws its exception.
  R take() {
    if (failed)
      failed->rethrow();
    if constexpr (!std::is_void_v<R>)
      return std::move(*value_);
  }

  template <class F> void produce(F &&function) {
    if constexpr (std::is_void_v<R>)
      function();
    else
      value_.emplace(function());
  }

private:
  struct nothing {};

  [[no_unique_address]] std::conditional_t<
      std::is_void_v<R>, nothing,
      std::optional<
          std::conditional_t<std::is_void_v<R>, int, stored_result<R>>>> value_;
};

template <class R>
using result_ptr = std::unique_ptr<result_task<R>, task_releaser>;

template <class R>
using as_result = std::conditional_t<std::is_lvalue_reference_v<R>, R,
                                     std::remove_cvref_t<R>>;

/// The captures die before it is done, so the waiter may destroy what they
/// refer to.
template <class R, class F> class submitted_task final : public result_task<R> {
public:
  template <class Make>
  submitted_task(const task_origin &origin, Make make)
      : result_task<R>(origin) {
    function_.build(*this, make);
  }

  [[gnu::noinline]] void run() noexcept override {
    this->stamp_start();
    this->call([this] { this->produce(function_); });
    function_.destroy();
    this->finish();
  }

  void drop() noexcept override {
    this->fail_as_dropped();
    function_.destroy();
    this->finish();
  }

private:
  captures<F> function_;
};

} // namespace pooltidy::detail

#endif
