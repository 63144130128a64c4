// Asio's handlers, strands and timers on a pool.

#include "support.h"

#include <pooltidy/asio.h>

#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/strand.hpp>

TEST(Asio, AStrandRunsItsHandlersInOrderOnThePool) {
  std::vector<int> order;
  thread_pool pool(3, {.max_queued = 1});
  const auto strand = boost::asio::make_strand(asio_executor(pool));
  for (int i = 0; i < 200; ++i)
    post(strand, [&, i] {
      EXPECT_GE(pool.activity().running, 1u);
      order.push_back(i);
    });
  pool.wait_idle();
  EXPECT_EQ(order.size(), 200u);
  EXPECT_TRUE(std::ranges::is_sorted(order));
}

TEST(Asio, ATimerCompletesOnThePoolWithDetectionOn) {
  std::latch fired(1);
  thread_pool pool(1);
  boost::asio::steady_timer soon(asio_executor(pool), 1ms);
  boost::asio::steady_timer never(asio_executor(pool), 1h);
  never.async_wait([](boost::system::error_code) {});
  soon.async_wait([&](boost::system::error_code) {
    EXPECT_THROW(pool.submit([] {}).get(), starvation_error);
    fired.count_down();
  });
  fired.wait();
}

TEST(Asio, AHandlerSeesOnlyTheTaskLocalsThatItWasGiven) {
  static task_local<int> customer;
  thread_pool pool(1);
  const auto scope = customer.set(1);
  boost::asio::post(asio_executor(pool), [] { EXPECT_FALSE(customer.get()); });
  boost::asio::post(asio_executor(pool),
                    with_task_locals([] { EXPECT_TRUE(customer.get()); }));
  pool.shutdown();
  boost::asio::post(asio_executor(pool), [] { ADD_FAILURE(); });
}
