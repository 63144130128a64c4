// Task-locals reach the right task, and no other.

#include "support.h"

#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>

static task_local<std::string> user;
static task_local<int> request;

static std::string current_user() {
  return user.get() ? *user.get() : "nobody";
}

TEST(TaskLocal, ScopesNest) {
  {
    const auto outer = user.set("ada");
    const auto other = request.set(7);
    {
      const auto inner = user.set("bob");
      EXPECT_EQ(current_user(), "bob");
      EXPECT_EQ(*request.get(), 7);
    }
    EXPECT_EQ(current_user(), "ada");
  }
  EXPECT_EQ(user.get(), nullptr);
}

TEST(TaskLocal, IsCapturedAtSubmitAndDoesNotLeak) {
  error_log log;
  thread_pool pool(1, {.on_error = log.handler()});
  gate busy(pool);
  future<std::string> during;
  {
    const auto scope = user.set("ada");
    during = pool.submit([&] { return pool.submit(current_user).join(); });
    pool.post(fail_with, "leaves early");
  }
  auto after = pool.submit(current_user);
  busy.open();
  EXPECT_EQ(during.get(), "ada");
  EXPECT_EQ(after.get(), "nobody");
}

TEST(TaskLocal, ATaskInsideAnotherSeesItsOwnValues) {
  thread_pool pool(1);
  pool.submit([&] {
        auto anonymous = pool.submit(current_user);
        const auto scope = user.set("waiter");
        EXPECT_EQ(anonymous.join(), "nobody");
        EXPECT_EQ(current_user(), "waiter");
      })
      .get();
}

TEST(TaskLocal, ReachesTimers) {
  std::string seen;
  thread_pool pool(1);
  const auto scope = user.set("ada");
  pool.post_after(0s, [&] { seen = current_user(); });
  pool.shutdown();
  EXPECT_EQ(seen, "ada");
}

TEST(TaskLocal, TheWrapperServesAsio) {
  boost::asio::io_context io;
  std::string wrapped, plain;
  {
    const auto scope = user.set("ada");
    post(io, with_task_locals([&, move_only = std::unique_ptr<int>()] {
           wrapped = current_user();
         }));
    post(io, [&] { plain = current_user(); });
  }
  std::thread([&] { io.run(); }).join();
  EXPECT_EQ(wrapped, "ada");
  EXPECT_EQ(plain, "nobody");
}

TEST(TaskLocal, TheWrapperIsCalledAsItsFunctionIs) {
  const auto add = with_task_locals([](int a, int b) { return a + b; });
  EXPECT_EQ(add(1, 2), 3);
  auto count = with_task_locals([n = 0]() mutable { return ++n; });
  count();
  EXPECT_EQ(count(), 2);
}

TEST(TaskLocal, ReachesTheErrorHandlerFromEveryKindOfTask) {
  std::string seen;
  thread_pool pool(1, {.on_error = [&](const std::exception_ptr &) {
                     seen += current_user();
                   }});
  future<void> dropped;
  {
    const auto scope = user.set("ada");
    dropped = pool.submit(fail_with, "submitted");
    pool.post(fail_with, "posted");
    pool.post_after(0s, [] { fail_with("timed"); });
  }
  pool.shutdown();
  dropped = {};
  EXPECT_EQ(seen, "adaadaada");
}

TEST(TaskLocal, ReachesContinuationsAndLoops) {
  thread_pool pool(2);
  auto before = pool.submit(let_others_sleep);
  const auto scope = user.set("ada");
  EXPECT_EQ(before.then(pool, current_user).get(), "ada");
  parallel_for(pool, 0, 100, [](int) { EXPECT_EQ(current_user(), "ada"); });
}
