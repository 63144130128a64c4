// boost::asio::thread_pool, which has no wait that a task can nest.

#include "shapes.h"

#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>

namespace {

struct pool {
  explicit pool(int count) : threads(count) {}
  void post(auto task) { boost::asio::post(threads, std::move(task)); }
  auto submit(auto task) { return submit_packaged(*this, task); }
  auto post_after(std::chrono::microseconds delay, auto task) {
    boost::asio::steady_timer timer(threads, delay);
    timer.async_wait([task](boost::system::error_code cancelled) {
      if (!cancelled)
        task();
    });
    return timer;
  }

  boost::asio::thread_pool threads;
};

const int added = (add_pool<pool>("Asio"), 0);

} // namespace
