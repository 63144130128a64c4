// Values that follow a task from thread to thread, and never leak into the
// next one.
//
//   pooltidy::task_local<std::string> user;
//
//   auto scope = user.set("ada");
//   pool.post([] { log(*user.get()); });                           // "ada"
//   asio::post(io, pooltidy::with_task_locals([] { log(*user.get()); }));

#ifndef POOLTIDY_TASK_LOCAL_H
#define POOLTIDY_TASK_LOCAL_H

#include <pooltidy/detail/thread_state.h>

#include <functional>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

namespace pooltidy {
namespace detail {

struct binding {
  const void *variable;
  std::shared_ptr<const void> value;
};

/// The values of all task-locals. It is immutable, so capturing it is one
/// reference count, or nothing when none is set.
using context = std::shared_ptr<const std::vector<binding>>;

/// Installs a context on this thread, and restores the previous one.
class context_scope {
public:
  explicit context_scope(context values) noexcept
      : values_(std::move(values)),
        outer_(std::exchange(this_thread.context, this)) {}
  context_scope(const context_scope &) = delete;
  context_scope &operator=(const context_scope &) = delete;
  ~context_scope() { this_thread.context = outer_; }

  static context capture() noexcept {
    return this_thread.context ? this_thread.context->values_ : nullptr;
  }

  static const void *find(const void *variable) noexcept {
    if (const auto *scope = this_thread.context; scope && scope->values_)
      for (const binding &bound : *scope->values_)
        if (bound.variable == variable)
          return bound.value.get();
    return nullptr;
  }

private:
  const context values_;
  const context_scope *const outer_;
};

/// Can be called as const when `F` can, which some executors require.
template <class F> struct in_context {
  context values;
  F function;

  template <class... Args>
  std::invoke_result_t<F &, Args...> operator()(Args &&...args) {
    const context_scope scope(values);
    return std::invoke(function, std::forward<Args>(args)...);
  }
  template <class... Args>
  std::invoke_result_t<const F &, Args...> operator()(Args &&...args) const {
    const context_scope scope(values);
    return std::invoke(function, std::forward<Args>(args)...);
  }
};

} // namespace detail

/// A variable whose value belongs to a scope and to the tasks submitted from
/// it. Those tasks share one constant value, which lives until the last of them
/// ends. The variable itself must outlive them; it is usually a global.
template <class T> class task_local {
public:
  /// Keep it in a local variable: scopes end in reverse order, on the thread
  /// where they began, so one must not span a `co_await`.
  using scope = detail::context_scope;

  constexpr task_local() noexcept = default;
  task_local(const task_local &) = delete;
  task_local &operator=(const task_local &) = delete;

  /// Gives the variable `value` until the result is destroyed.
  [[nodiscard]] scope set(T value) const {
    std::vector<detail::binding> values{
        {this, std::make_shared<T>(std::move(value))}};
    if (const detail::context outer = scope::capture())
      for (const detail::binding &bound : *outer)
        if (bound.variable != this)
          values.push_back(bound);
    return scope(std::make_shared<decltype(values)>(std::move(values)));
  }

  /// The current value, or null if there is none.
  [[nodiscard]] const T *get() const noexcept {
    return static_cast<const T *>(scope::find(this));
  }
};

/// Wraps `function` so that it sees the task-locals that are set now, and only
/// those, wherever it is called. `thread_pool` does this by itself.
template <class F> [[nodiscard]] auto with_task_locals(F &&function) {
  return detail::in_context<std::decay_t<F>>{detail::context_scope::capture(),
                                             std::forward<F>(function)};
}

} // namespace pooltidy

#endif
