// Coroutines that share one of Asio's pools.
#pragma once

// Asio uses std::exchange without including it.
#include <utility>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/use_awaitable.hpp>

namespace asio = boost::asio;

using Coroutine = asio::awaitable<void>;

/// Runs body(1) to body(count). They are started from a worker, so that on one
/// thread all are queued before any runs.
template <class Body>
void run_each(asio::thread_pool &pool, int count, Body body) {
  asio::post(pool, [&] {
    for (int id = 1; id <= count; ++id)
      asio::co_spawn(pool, body(id), asio::detached);
  });
  pool.join();
}
