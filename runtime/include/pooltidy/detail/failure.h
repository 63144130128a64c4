// Sees to it that a task's exception reaches somebody.

#ifndef POOLTIDY_DETAIL_FAILURE_H
#define POOLTIDY_DETAIL_FAILURE_H

#include <pooltidy/detail/condition.h>
#include <pooltidy/errors.h>
#include <pooltidy/task_local.h>

#include <cstdio>
#include <exception>
#include <memory>
#include <utility>

namespace pooltidy::detail {

inline void print_unread(const std::exception_ptr &error) noexcept {
  const char *text = "an exception of unknown type";
  try {
    std::rethrow_exception(error);
  } catch (const std::exception &known) {
    text = known.what();
  } catch (...) { // NOLINT(bugprone-empty-catch): it has no text
  }
  std::fprintf(stderr, "pooltidy: nobody read a task's error: %s\n", text);
}

/// Calls what nobody waits for. With no handler nothing catches, so that the
/// program terminates with the thrower's stack intact; but a task that is only
/// cut short by a shutdown must not bring down the rest.
template <class Body>
void call_unawaited(const pool_identity &pool, Body body) {
  if (pool.on_error) {
    try {
      body();
    } catch (...) {
      (*pool.on_error)(std::current_exception());
    }
  } else {
    try {
      body();
    } catch (const shutdown_error &) {
      print_unread(std::current_exception());
    }
  }
}

/// An exception on its way to a waiter. It is reported if it never gets there.
class failure {
public:
  /// Takes the exception being handled.
  [[gnu::noinline]] explicit failure(const pool_identity *pool) noexcept
      : error_(std::current_exception()),
        handler_(pool ? pool->on_error : nullptr) {}

  /// For a task that a shutdown dropped, which has told its own caller.
  explicit failure(const pool_identity &pool)
      : error_(std::make_exception_ptr(shutdown_error(
            "the shutdown of '" + pool.name + "' dropped this task"))),
        known_(true) {}

  failure(const failure &) = delete;

  [[gnu::noinline]] ~failure() {
    if (!error_ || known_)
      return;
    const context_scope scope(values_);
    if (const auto handler = handler_.lock())
      (*handler)(std::move(error_));
    else
      print_unread(error_);
  }

  [[noreturn, gnu::noinline]] void rethrow() {
    std::rethrow_exception(std::exchange(error_, nullptr));
  }

  /// Work was lost to a deadlock, and a line of text is not notice enough.
  [[gnu::noinline]] void terminate_if_unhandled_deadlock() noexcept {
    if (!handler_.expired())
      return;
    try {
      std::rethrow_exception(error_);
    } catch (const starvation_error &) {
      std::terminate();
    } catch (...) { // NOLINT(bugprone-empty-catch): the destructor reports it
    }
  }

  /// Keeps the likelier cause of the two, and reports the other.
  static void merge(std::unique_ptr<failure> &kept,
                    std::unique_ptr<failure> other) noexcept {
    if (other && (!kept || std::pair(other->known_, other->time_) <
                               std::pair(kept->known_, kept->time_)))
      kept.swap(other);
  }

private:
  std::exception_ptr error_;
  const std::weak_ptr<const error_handler> handler_;
  const context values_ = context_scope::capture();
  const clock::time_point time_ = clock::now();
  const bool known_ = false;
};

} // namespace pooltidy::detail

#endif
