// One future for several, which occupies no thread while it waits.
//
//   auto page = pooltidy::when_all(pool.submit(header), pool.submit(body))
//                   .then(pool, [](auto parts) { return glue(parts); });
//
// It is ready when all of them are. If any failed, it has the exception that
// was thrown first.

#ifndef POOLTIDY_WHEN_ALL_H
#define POOLTIDY_WHEN_ALL_H

#include <pooltidy/future.h>

#include <source_location>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace pooltidy {
namespace detail {

template <class T>
using tuple_part = std::conditional_t<std::is_void_v<T>, std::monostate, T>;

template <class T>
using vector_of_results =
    std::conditional_t<std::is_void_v<T>, void, std::vector<stored_result<T>>>;

template <class T> tuple_part<T> take_part(job *input) {
  if constexpr (std::is_void_v<T>)
    return {};
  else
    return static_cast<result_task<T> *>(input)->take();
}

/// Runs on the thread that ends its last input, and is never queued.
template <class R> class gathering final : public result_task<R> {
public:
  using collector = R (*)(std::span<job *const>);

  gathering(std::size_t count, collector collect, std::source_location where)
      : result_task<R>({.where = where}), collect_(collect) {
    inputs_.reserve(count);
  }
  ~gathering() override { release_inputs(); }

  template <class T> void add(future<T> &input) {
    inputs_.push_back(access::take_task(input).release());
  }

  static future<R> start(std::unique_ptr<gathering> made) noexcept {
    gathering &task = *made.release();
    task.follow_inputs();
    return access::future_of<R>(task);
  }

  std::span<job *const> inputs() const noexcept override { return inputs_; }

  [[gnu::noinline]] void run() noexcept override {
    this->begin();
    for (job *each : inputs_)
      failure::merge(this->failed,
                     std::move(static_cast<future_task *>(each)->failed));
    if (!this->failed)
      this->call(
          [this] { this->produce([this] { return collect_(inputs_); }); });
    release_inputs();
    this->finish();
  }

private:
  void inputs_ended() noexcept override { run(); }
  void drop() noexcept override { run(); }

  std::string describe() const override {
    return "the tasks of the when_all" + at(this->submitted_at_);
  }

  void release_inputs() noexcept {
    for (job *each : std::exchange(inputs_, {}))
      static_cast<future_task *>(each)->release();
  }

  const collector collect_;
  std::vector<job *> inputs_;
};

} // namespace detail

/// The results as a tuple, with `std::monostate` for `void`.
template <class... T>
[[nodiscard]] future<std::tuple<detail::tuple_part<T>...>>
when_all(future<T>... futures) {
  using results = std::tuple<detail::tuple_part<T>...>;
  auto all = std::make_unique<detail::gathering<results>>(
      sizeof...(T),
      [](std::span<detail::job *const> inputs) {
        [[maybe_unused]] auto next = inputs.begin();
        return results{detail::take_part<T>(*next++)...};
      },
      std::source_location());
  (all->add(futures), ...);
  return detail::gathering<results>::start(std::move(all));
}

/// The results as a vector, in the same order; or `future<void>`.
template <class T>
[[nodiscard]] future<detail::vector_of_results<T>>
when_all(std::vector<future<T>> futures,
         std::source_location where = std::source_location::current()) {
  using results = detail::vector_of_results<T>;
  auto all = std::make_unique<detail::gathering<results>>(
      futures.size(),
      []([[maybe_unused]] std::span<detail::job *const> inputs) {
        if constexpr (!std::is_void_v<T>) {
          results values;
          values.reserve(inputs.size());
          for (detail::job *each : inputs)
            values.push_back(detail::take_part<T>(each));
          return values;
        }
      },
      where);
  for (future<T> &each : futures)
    all->add(each);
  return detail::gathering<results>::start(std::move(all));
}

} // namespace pooltidy

#endif
