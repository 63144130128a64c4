// `co_await` on a pool and on a future, and coroutines that return a future.
//
//   pooltidy::future<std::string> page(pooltidy::thread_pool &pool) {
//     co_await pool;                       // goes on on one of its workers
//     auto header = pool.submit(load_header);
//     co_return co_await header + body();  // frees the worker meanwhile
//   }
//
// Both work in coroutines of other types too, and carry task-locals. One that
// returns a future starts at once, on the caller's thread. Deadlock detection
// follows it, and it keeps its task-locals across any awaiter.

#ifndef POOLTIDY_COROUTINE_H
#define POOLTIDY_COROUTINE_H

#include <pooltidy/detail/resumption.h>
#include <pooltidy/future.h>
#include <pooltidy/thread_pool.h>

#include <coroutine>
#include <optional>
#include <source_location>
#include <stdexcept>
#include <utility>

namespace pooltidy {
namespace detail {

/// Finds the task that stands for the awaiting coroutine.
class own_awaiter {
protected:
  template <class Promise>
  auto &task_of(std::coroutine_handle<Promise> coroutine) noexcept {
    if constexpr (requires { typename Promise::is_pooltidy_promise; })
      return coroutine.promise().task();
    else
      return guest_.task.emplace();
  }

private:
  /// Empty until the awaiter has come to rest, so moving it moves nothing.
  struct slot {
    slot() = default;
    slot(slot &&) noexcept {}

    std::optional<guest_resumption> task;
  } guest_;
};

class pool_awaiter : own_awaiter {
public:
  explicit pool_awaiter(scheduler &pool) noexcept : pool_(pool) {}

  bool await_ready() const noexcept { return false; }
  template <class Promise>
  void await_suspend(std::coroutine_handle<Promise> coroutine) {
    task_of(coroutine).move_to(pool_, coroutine);
  }
  void await_resume() const noexcept {}

private:
  scheduler &pool_;
};

template <class T> class future_awaiter : own_awaiter {
public:
  explicit future_awaiter(future<T> &awaited)
      : awaited_(access::take_task(awaited)) {}

  bool await_ready() const noexcept { return awaited_->done(); }
  template <class Promise>
  void await_suspend(std::coroutine_handle<Promise> coroutine) noexcept {
    task_of(coroutine).follow(*awaited_, coroutine);
  }
  T await_resume() { return awaited_->take(); }

private:
  result_ptr<T> awaited_;
};

} // namespace detail

/// Goes to the back of the pool's queue, even a full one. Throws
/// `shutdown_error`.
inline detail::pool_awaiter operator co_await(thread_pool &pool) noexcept {
  return detail::pool_awaiter(detail::access::scheduler_of(pool));
}

/// As `get()`, without blocking. A coroutine that was on a pool goes on there.
template <class T>
detail::future_awaiter<T> operator co_await(future<T> &awaited) {
  return detail::future_awaiter<T>(awaited);
}

template <class T>
detail::future_awaiter<T> operator co_await(future<T> &&awaited) {
  return detail::future_awaiter<T>(awaited);
}

namespace detail {

/// The awaiter that `co_await` would use: a value, or the operand itself.
template <class A> decltype(auto) awaiter_of(A &&operand) {
  if constexpr (requires { std::forward<A>(operand).operator co_await(); })
    return std::forward<A>(operand).operator co_await();
  else if constexpr (requires { operator co_await(std::forward<A>(operand)); })
    return operator co_await(std::forward<A>(operand));
  else
    return static_cast<std::remove_reference_t<A> &>(operand);
}

/// Tells a coroutine's task when it leaves a thread and when it gets one.
template <class Task, class A> class tracked_awaiter {
  using inner = decltype(awaiter_of(std::declval<A>()));

public:
  tracked_awaiter(Task &task, A &&operand)
      : task_(task), inner_(awaiter_of(std::forward<A>(operand))) {}

  bool await_ready() { return inner_.await_ready(); }

  template <class Promise>
  auto await_suspend(std::coroutine_handle<Promise> coroutine) {
    if constexpr (!std::is_base_of_v<own_awaiter, std::remove_cvref_t<inner>>)
      task_.suspend_elsewhere();
    try {
      return inner_.await_suspend(coroutine);
    } catch (...) {
      task_.enter();
      throw;
    }
  }

  decltype(auto) await_resume() {
    task_.enter();
    return inner_.await_resume();
  }

private:
  Task &task_;
  inner inner_;
};

template <class R> class promise_base {
public:
  using is_pooltidy_promise = void;

  explicit promise_base(std::source_location where)
      : task_(new coroutine_task<R>(frame(), where)) {}
  promise_base(const promise_base &) = delete;

  /// Someone has destroyed the coroutine while it was suspended.
  ~promise_base() {
    if (!task_)
      return;
    try {
      throw std::logic_error("a coroutine was destroyed before it had ended");
    } catch (...) {
      task_->fail();
    }
    task_->end();
  }

  static void *operator new(std::size_t size) {
    void *made = ::operator new(size);
    this_thread().newest_frame = {made, size};
    return made;
  }
  static void operator delete(void *frame) noexcept {
    ::operator delete(frame);
  }

  coroutine_task<R> &task() const noexcept { return *task_; }

  future<R> get_return_object() const noexcept {
    return access::future_of<R>(*task_);
  }
  std::suspend_never initial_suspend() const noexcept { return {}; }
  void unhandled_exception() { task_->fail(); }

  template <class A>
  tracked_awaiter<coroutine_task<R>, A> await_transform(A &&operand) {
    return {*task_, std::forward<A>(operand)};
  }

  /// The frame dies first, so the waiter may destroy what it refers to.
  auto final_suspend() noexcept {
    struct ending : std::suspend_always {
      coroutine_task<R> *task;
      void await_suspend(std::coroutine_handle<> coroutine) const noexcept {
        coroutine_task<R> &ended = *task;
        coroutine.destroy();
        ended.end();
      }
    };
    return ending{{}, std::exchange(task_, nullptr)};
  }

private:
  /// Empty if the compiler has put the frame somewhere else.
  address_range frame() const noexcept {
    const address_range newest = std::exchange(this_thread().newest_frame, {});
    return newest.contains(this) ? newest : address_range();
  }

  coroutine_task<R> *task_;
};

template <class R> struct promise : promise_base<R> {
  promise(std::source_location where = std::source_location::current())
      : promise_base<R>(where) {}

  template <std::convertible_to<R> V = R> void return_value(V &&value) {
    this->task().produce([&]() -> R { return std::forward<V>(value); });
  }
};

template <> struct promise<void> : promise_base<void> {
  promise(std::source_location where = std::source_location::current())
      : promise_base<void>(where) {}

  void return_void() const noexcept {}
};

} // namespace detail
} // namespace pooltidy

template <class R, class... Args>
struct std::coroutine_traits<pooltidy::future<R>, Args...> {
  using promise_type = pooltidy::detail::promise<R>;
};

#endif
