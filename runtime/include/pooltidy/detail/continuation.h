// The task that `future::then` makes.

#ifndef POOLTIDY_DETAIL_CONTINUATION_H
#define POOLTIDY_DETAIL_CONTINUATION_H

#include <pooltidy/detail/future_task.h>
#include <pooltidy/detail/submission.h>

#include <concepts>
#include <source_location>
#include <span>
#include <type_traits>
#include <utility>

namespace pooltidy::detail {

template <class F, class T> struct continued : std::invoke_result<F, T> {};
template <class F> struct continued<F, void> : std::invoke_result<F> {};

template <class F, class T>
concept continuation_of =
    std::constructible_from<std::decay_t<F>, F> &&
    requires { typename continued<std::decay_t<F>, T>::type; };

template <class R, class T, class F>
class continuation final : public result_task<R> {
public:
  template <class Make>
  continuation(const task_origin &origin, scheduler &on, result_ptr<T> &before,
               Make make)
      : result_task<R>(origin), on_(on), input_(before.get()) {
    function_.build(*this, make);
    before_ = std::move(before);
  }

  std::span<job *const> inputs() const noexcept override {
    return {&input_, 1};
  }

  [[gnu::noinline]] void run() noexcept override {
    this->begin();
    this->failed = std::move(before_->failed);
    if (!this->failed)
      this->call([this] {
        this->produce([this]() -> decltype(auto) {
          if constexpr (std::is_void_v<T>)
            return function_();
          else
            return function_(before_->take());
        });
      });
    end();
  }

  void drop() noexcept override {
    this->begin();
    this->fail_as_dropped();
    failure::merge(this->failed, std::move(before_->failed));
    end();
  }

private:
  void inputs_ended() noexcept override { submission::deliver(on_, *this); }

  void end() noexcept {
    function_.destroy();
    before_.reset();
    this->finish();
  }

  scheduler &on_;
  job *const input_;
  result_ptr<T> before_;
  captures<F> function_;
};

/// Leaves `before` as it was if it throws.
template <class T, class F, class Function = std::decay_t<F>,
          class R = as_result<typename continued<Function, T>::type>>
result_task<R> &continue_with(scheduler &pool, result_ptr<T> &before,
                              F &&function, std::source_location where) {
  submission entry(pool, if_full::exceed, where);
  auto &added =
      *new continuation<R, T, Function>(entry.origin(), pool, before, [&] {
        return Function(std::forward<F>(function));
      });
  entry.expect(added);
  added.follow_inputs();
  return added;
}

} // namespace pooltidy::detail

#endif
