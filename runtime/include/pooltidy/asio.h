// Lets Asio run its handlers on a thread_pool.
//
//   pooltidy::asio_executor executor(pool);
//   asio::post(asio::make_strand(executor), [] { ... });
//   asio::steady_timer timer(executor);
//
// It is for Boost.Asio, unless the standalone Asio has been included before it.

#ifndef POOLTIDY_ASIO_H
#define POOLTIDY_ASIO_H

#include <pooltidy/thread_pool.h>

#ifdef ASIO_VERSION
#include <asio/execution.hpp>
#include <asio/execution_context.hpp>
#else
#include <boost/asio/execution.hpp>
#include <boost/asio/execution_context.hpp>
#endif

#include <memory>
#include <mutex>
#include <utility>

namespace pooltidy {
namespace detail {

#ifdef ASIO_VERSION
namespace net = ::asio;
#else
namespace net = ::boost::asio;
#endif

} // namespace detail

/// Converts to `any_io_executor`. Sockets and timers that use it must be
/// destroyed before the pool.
class asio_executor {
public:
  explicit asio_executor(thread_pool &pool) : pool_(&pool) {
    std::call_once(pool.asio_context_made_, [&] {
      pool.asio_context_ = std::make_shared<detail::net::execution_context>();
    });
  }

  /// Never blocks, even on a full queue. After a shutdown the handler is
  /// destroyed without being called, as on Asio's own pool.
  template <class F> void execute(F &&handler) const {
    detail::submission entry(pool_->scheduler_, detail::if_full::exceed);
    // A strand runs many submitters' handlers in one task, which must not all
    // see the first one's task-locals.
    const detail::context_scope none(nullptr);
    if (entry.accepted())
      pool_->post_call(entry, std::forward<F>(handler));
  }

  detail::net::execution_context &
  query(detail::net::execution::context_t) const noexcept {
    return *static_cast<detail::net::execution_context *>(
        pool_->asio_context_.get());
  }

  static constexpr detail::net::execution::blocking_t
  query(detail::net::execution::blocking_t) noexcept {
    return detail::net::execution::blocking_t::never;
  }

  asio_executor
  require(detail::net::execution::blocking_t::never_t) const noexcept {
    return *this;
  }

  bool operator==(const asio_executor &) const noexcept = default;

private:
  thread_pool *pool_;
};

} // namespace pooltidy

#endif
