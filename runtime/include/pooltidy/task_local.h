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
struct bindings : std::enable_shared_from_this<bindings> {
  [[gnu::noinline]] std::shared_ptr<const bindings> share() const noexcept {
    return weak_from_this().lock();
  }

  std::vector<binding> all;
};

using context = std::shared_ptr<const bindings>;

/// Installs a context on this thread, and restores the previous one.
class context_scope {
public:
  explicit context_scope(context values) noexcept
      : values_(std::move(values)),
        outer_(std::exchange(this_thread().context, values_.get())) {}
  context_scope(const context_scope &) = delete;
  context_scope &operator=(const context_scope &) = delete;
  ~context_scope() {
    // It is not the thread's if its coroutine is destroyed while suspended.
    if (this_thread().context == values_.get())
      this_thread().context = outer_;
  }

  [[gnu::always_inline]] static context capture() noexcept {
    const bindings *current = this_thread().context;
    return current ? current->share() : nullptr;
  }

  static const void *find(const void *variable) noexcept {
    if (const bindings *current = this_thread().context)
      for (const binding &bound : current->all)
        if (bound.variable == variable)
          return bound.value.get();
    return nullptr;
  }

private:
  const context values_;
  const bindings *const outer_;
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
  /// Keep it in a local variable: scopes end in reverse order. One may span a
  /// `co_await` only in a coroutine that returns a `future`.
  using scope = detail::context_scope;

  constexpr task_local() noexcept = default;
  task_local(const task_local &) = delete;
  task_local &operator=(const task_local &) = delete;

  /// Gives the variable `value` until the result is destroyed.
  [[nodiscard]] scope set(T value) const {
    auto values = std::make_shared<detail::bindings>();
    values->all.push_back({this, std::make_shared<T>(std::move(value))});
    if (const detail::context outer = scope::capture())
      for (const detail::binding &bound : outer->all)
        if (bound.variable != this)
          values->all.push_back(bound);
    return scope(std::move(values));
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
