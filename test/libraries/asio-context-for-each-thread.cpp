// Each context has one of the threads, and work is dealt to them in turn.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include <utility>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <future>
#include <thread>
#include <vector>

namespace asio = boost::asio;

class Contexts {
public:
  explicit Contexts(size_t count) : contexts_(count) {
    for (size_t i = 0; i < contexts_.size(); ++i)
      guards_.push_back(asio::make_work_guard(contexts_[i]));
    for (size_t i = 0; i < contexts_.size(); ++i)
      threads_.emplace_back([this, i] { contexts_[i].run(); });
  }
  ~Contexts() { guards_.clear(); }

  asio::io_context &next() {
    std::lock_guard lock(mutex_);
    asio::io_context &chosen = contexts_[next_];
    if (++next_ == contexts_.size())
      next_ = 0;
    return chosen;
  }

private:
  std::mutex mutex_;
  size_t next_ = 0;
  std::vector<asio::io_context> contexts_;
  std::vector<asio::executor_work_guard<asio::io_context::executor_type>> guards_;
  std::vector<std::jthread> threads_;
};

int main() {
  Contexts pool(3);
  std::promise<void> served;
  asio::post(pool.next(), [&] {
    for (int query = 0; query < 3; ++query) {
      std::promise<void> done;
      asio::post(pool.next(), [&] { done.set_value(); });
      done.get_future().wait();
      // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} (1 thread) {{.*}} [pool-nested-wait]
    }
    served.set_value();
  });
  served.get_future().wait();
}
