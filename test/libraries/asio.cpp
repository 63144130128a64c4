// Asio's pools, strands, timers and coroutines, in Boost and standalone.
// RUN: %check_pooltidy %s --check-prefixes=CHECK,BOOST -- -DBOOST_ASIO_DISABLE_BOOST_COROUTINE
// RUN: %check_pooltidy %s -- -DSTANDALONE

#include <utility>
#ifdef STANDALONE
// This release does not detect that Clang has coroutines.
#define ASIO_HAS_CO_AWAIT 1
#define ASIO_HAS_STD_COROUTINE 1
#include <asio.hpp>
#else
#include <boost/asio.hpp>
#include <boost/asio/spawn.hpp>
#include <boost/beast/core/bind_handler.hpp>
#include <boost/beast/core/tcp_stream.hpp>
namespace asio = boost::asio;
#endif
#include <latch>

using namespace std::chrono_literals;

static void dispatchIsInline() {
  asio::thread_pool pool(1);
  asio::post(pool, [&] { asio::dispatch(pool, asio::use_future([] {})).get(); });
  pool.join();
}

static void deferIsHeldBack() {
  asio::thread_pool pool(8);
  asio::post(pool, [&] {
    asio::defer(pool, asio::use_future([] {})).get();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (8 threads) waits for a task that is held back until it returns [pool-nested-wait]
  });
  pool.join();
}

static void strandIsAPoolOfOne() {
  asio::thread_pool pool(8);
  auto strand = asio::make_strand(pool);
  asio::post(strand, [&] {
    asio::dispatch(strand, asio::use_future([] {})).get();
    asio::post(pool, asio::use_future([] {})).get();
    asio::post(strand, asio::use_future([] {})).get();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
  pool.join();
}

static void boundExecutorWins() {
  asio::thread_pool pool(1), other(1);
  asio::post(pool, [&] {
    std::latch done(1);
    asio::post(other, asio::bind_executor(pool, [&] { done.count_down(); }));
    done.wait();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
  pool.join();
}

static void runnersAreTheWorkers() {
  asio::io_context io(8);
  asio::post(io, [&] {
    asio::post(io, asio::use_future([] {})).get();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'io' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
  io.run();
}

static void pollingHelps() {
  asio::io_context io;
  asio::post(io, [&] {
    auto child = asio::post(io, asio::use_future([] {}));
    while (child.wait_for(0s) != std::future_status::ready)
      io.poll_one();
    child.get();
  });
  io.run();
}

static void nestedRun() {
  asio::io_context io;
  asio::post(io, [&] {
    io.run();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'io' (1 thread) waits for the whole pool, itself included [pool-nested-wait]
  });
  io.run();
}

static void timerRunsOnItsExecutor() {
  asio::io_context io;
  asio::steady_timer first(io, 1ms), second(io, 1ms);
  first.async_wait([&](auto) {
    second.async_wait(asio::use_future).get();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'io' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
  io.run();
}

static void timerOfAnotherExecutor() {
  asio::io_context io;
  asio::thread_pool clock(1);
  asio::steady_timer first(io, 1ms), second(clock, 1ms);
  first.async_wait([&](auto) { second.async_wait(asio::use_future).get(); });
  io.run();
}

static void socketRunsOnItsExecutor() {
  asio::io_context io;
  asio::local::stream_protocol::socket left(io), right(io);
  asio::local::connect_pair(left, right);
  char byte = 0;
  asio::async_write(left, asio::buffer(&byte, 1), [&](auto, std::size_t) {
    right.async_read_some(asio::buffer(&byte, 1), asio::use_future).get();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'io' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
  io.run();
}

static asio::awaitable<int> answer() { co_return 42; }

static void spawnAndGet() {
  asio::thread_pool pool(1);
  asio::post(pool, [&] {
    asio::co_spawn(pool, answer(), asio::use_future).get();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
  pool.join();
}

static asio::awaitable<void> block() {
  const auto here = co_await asio::this_coro::executor;
  asio::post(here, asio::use_future([] {})).get();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
}
static asio::awaitable<void> session() { co_await block(); }

static void blockingInACoroutine() {
  asio::thread_pool pool(1);
  asio::co_spawn(pool, session(), asio::detached);
  pool.join();
}

static asio::awaitable<void> waitOn(asio::thread_pool &pool) {
  asio::post(pool, asio::use_future([] {})).get();
  co_return;
}

static void coroutineRunsWhereItIsSpawned() {
  asio::thread_pool pool(1), other(1);
  asio::post(pool, [&] { asio::co_spawn(other, waitOn(pool), asio::detached); });
  std::this_thread::sleep_for(50ms);
}

static void awaitingIsNoWait() {
  asio::thread_pool pool(1);
  std::atomic<bool> done = false;
  const auto poll = [&]() -> asio::awaitable<void> {
    co_await asio::co_spawn(pool, answer(), asio::use_awaitable);
    asio::post(pool, [&] { done = true; });
    asio::steady_timer timer(pool);
    while (!done) {
      timer.expires_after(1ms);
      co_await timer.async_wait(asio::use_awaitable);
    }
  };
  asio::co_spawn(pool, poll, asio::detached);
  pool.join();
}

template <class Token> auto asyncStep(asio::thread_pool &pool, Token &&token) {
  return asio::async_initiate<Token, void()>([&pool](auto handler) { asio::post(pool, std::move(handler)); }, token);
}

template <class Token> auto asyncSteps(asio::thread_pool &pool, Token &&token) {
  return asio::async_compose<Token, void()>([&pool, started = false](auto &self) mutable {
    if (std::exchange(started, true))
      self.complete();
    else
      asio::post(pool, std::move(self));
  }, token, pool.get_executor());
}

static void descriptorRunsOnItsExecutor() {
  asio::io_context io;
  asio::posix::stream_descriptor input(io, 0);
  char byte;
  asio::post(io, [&] {
    input.async_read_some(asio::buffer(&byte, 1), asio::use_future).get();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} [pool-nested-wait]
  });
  io.run();
}

static void neverBlockingExecutorQueues() {
  asio::thread_pool pool(1);
  auto queueing = asio::require(pool.get_executor(), asio::execution::blocking.never);
  asio::post(pool, [&] {
    std::latch first(1), second(1);
    asio::execution::execute(pool.get_executor(), [&] { first.count_down(); });
    first.wait();
    asio::execution::execute(queueing, [&] { second.count_down(); });
    second.wait();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
  pool.join();
}

static void initiationFulfilsAFuture() {
  asio::thread_pool pool(1);
  asio::post(pool, [&] {
    asyncStep(pool, asio::use_future).get();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
  pool.join();
}

static void composedOperationFulfilsAFuture() {
  asio::thread_pool pool(1);
  asio::post(pool, [&] {
    asyncSteps(pool, asio::use_future).get();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
  pool.join();
}

static void coroutineMovesToAnotherPool() {
  asio::thread_pool pool(1), other(1);
  const auto hop = [&]() -> asio::awaitable<void> {
    co_await asio::post(asio::bind_executor(other, asio::use_awaitable));
    asio::post(pool, asio::use_future([] {})).get();
    co_await asio::post(other, asio::use_awaitable);
    asio::post(pool, asio::use_future([] {})).get();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  };
  asio::co_spawn(pool, hop, asio::detached);
  pool.join();
}

static void stackfulCoroutine() {
#ifndef STANDALONE
  asio::io_context io;
  asio::thread_pool other(1);
  asio::spawn(io, [&](asio::yield_context yield) {
    std::atomic<bool> done = false;
    asio::post(io, [&] { done = true; });
    while (!done)
      asio::post(io, yield);
    asio::post(asio::bind_executor(other, yield));
    asio::post(io, asio::use_future([] {})).get();
    asio::post(io, yield);
    asio::steady_timer(io).async_wait(asio::deferred)(asio::use_future).get();
    // BOOST: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} [pool-nested-wait]
  }, asio::detached);
  io.run();
#endif
}

static void beastHandlerIsBoundToAMember() {
#ifndef STANDALONE
  struct Session : std::enable_shared_from_this<Session> {
    explicit Session(asio::io_context &io) : stream(io) {}
    void start() {
      stream.async_read_some(asio::buffer(&byte, 1), boost::beast::bind_front_handler(&Session::onRead, shared_from_this()));
    }
    void onRead(boost::system::error_code, std::size_t) {
      asio::post(stream.get_executor(), asio::use_future([] {})).get();
      // BOOST: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} [pool-nested-wait]
    }
    boost::beast::tcp_stream stream;
    char byte;
  };
  asio::io_context io;
  std::make_shared<Session>(io)->start();
  io.run();
#endif
}

int main() {
  dispatchIsInline();
  deferIsHeldBack();
  strandIsAPoolOfOne();
  boundExecutorWins();
  runnersAreTheWorkers();
  pollingHelps();
  nestedRun();
  timerRunsOnItsExecutor();
  timerOfAnotherExecutor();
  socketRunsOnItsExecutor();
  spawnAndGet();
  blockingInACoroutine();
  coroutineRunsWhereItIsSpawned();
  awaitingIsNoWait();
  descriptorRunsOnItsExecutor();
  neverBlockingExecutorQueues();
  initiationFulfilsAFuture();
  composedOperationFulfilsAFuture();
  coroutineMovesToAnotherPool();
  stackfulCoroutine();
  beastHandlerIsBoundToAMember();
}
