// Leases on the heap, which any thread may return.

#include "support.h"

namespace {

using lease = resource_pool<int>::lease;

class Standstill : public testing::Test {
protected:
  void SetUp() override {
#ifdef THREAD_SANITIZED
    GTEST_SKIP() << "the sanitizer's own thread is never known to be asleep";
#endif
  }

  std::unique_ptr<lease> on_heap() {
    return std::make_unique<lease>(db.acquire());
  }

  resource_pool<int> db{2, make_resource};
};

/// Past a waiter's first look at the other threads.
constexpr auto a_look = 150ms;

TEST_F(Standstill, IsFoundBesideIdlePoolsAndTimers) {
  thread_pool unused(3), used(2), shrinking(cached{2, 1ms});
  used.post_after(1h, [] {}).cancel();
  used.post_after(1ms, [] {});
  {
    const gate first(shrinking), second(shrinking);
  }
  std::vector<lease> all;
  all.push_back(db.acquire(2));
  EXPECT_TRUE(contains(starvation_of([&] { (void)db.acquire(); }),
                       "for 1 of the 2 resources"));
}

TEST_F(Standstill, FailsOneOfTheTasksThatWaitOnEachOther) {
  thread_pool pool(2);
  std::latch both(2);
  const auto take_two = [&] {
    const auto first = on_heap();
    both.arrive_and_wait();
    return !starvation_of([&] { on_heap(); }).empty();
  };
  auto one = pool.submit(take_two), other = pool.submit(take_two);
  EXPECT_EQ(one.get() + other.get(), 1);
}

TEST_F(Standstill, IsEndedByAProducerThatGoesOverTheLimit) {
  auto held = std::make_unique<lease>(db.acquire(2));
  thread_pool pool(1, {.max_queued = 1});
  auto waiter = pool.submit([&] { return bool(db.acquire()); });
  pool.post([] {});
  pool.post([] {});
  held.reset();
  EXPECT_TRUE(waiter.get());
}

TEST_F(Standstill, IsNotSeenWhileAnythingCanReturnTheLease) {
  const auto mine = db.acquire();
  thread_pool pool(1);
  auto held = on_heap();
  const auto give_back = [&] { held->release(); };
  const auto sleep = [] { std::this_thread::sleep_for(a_look); };

  std::thread stranger([&] { sleep(), give_back(); });
  auto next = db.acquire();
  stranger.join();

  *held = std::move(next);
  pool.post_after(a_look, give_back);
  next = db.acquire();

  pool.wait_idle();
  *held = std::move(next);
  pool.post([&] { (void)db.try_acquire_for(a_look), give_back(); });
  next = db.acquire();
}

} // namespace
