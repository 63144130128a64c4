// Asio's pools, strands, timers and coroutines, in Boost and standalone.
// RUN: %check_pooltidy %s
// RUN: %check_pooltidy %s -- -DSTANDALONE

#include <utility>
#ifdef STANDALONE
// This release does not detect that Clang has coroutines.
#define ASIO_HAS_CO_AWAIT 1
#define ASIO_HAS_STD_COROUTINE 1
#include <asio.hpp>
#else
#include <boost/asio.hpp>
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
}
