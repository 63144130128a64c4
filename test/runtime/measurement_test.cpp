// A pool's measurement of itself. Only bounds that hold under any load are
// checked here; the thread sweep in the benchmarks checks the advice.

#include "support.h"

#include <filesystem>

TEST(Measurement, RecommendsTheFormulaPlusAMargin) {
  const measurement sample{.tasks = 1, .compute = 20ms, .blocked = 80ms};
  EXPECT_EQ(sample.recommended_threads(4), 20u + 4);
  const measurement cpu_bound{.tasks = 1, .compute = 1s, .blocked = 1ms};
  EXPECT_EQ(cpu_bound.recommended_threads(8), threads_for_cpu_bound(8));
  EXPECT_FALSE(measurement().recommended_threads(4));
  EXPECT_THROW((void)thread_pool(1).measured(), std::logic_error);
}

TEST(Measurement, SeparatesComputingBlockingAndQueueing) {
  thread_pool pool(1, {.measure = true});
  gate busy(pool);
  pool.post([] {
    const detail::thread_clocks clocks;
    for (const auto end = clocks.on_core() + 10ms; clocks.on_core() < end;) {
    }
  });
  pool.post([] { std::this_thread::sleep_for(200ms); });
  busy.open();
  pool.shutdown();
  const measurement totals = pool.measured();
  EXPECT_EQ(totals.tasks, 3u);
  EXPECT_GE(totals.compute, 10ms);
  EXPECT_LT(totals.compute, 200ms);
  EXPECT_GE(totals.blocked, 100ms);
  EXPECT_GE(totals.queued, 10ms);
}

TEST(Measurement, StandingInLineIsNotBlocking) {
  resource_pool<int> db(1, make_resource);
  thread_pool pool(2, {.measure = true}), backend(1);
  auto held = db.acquire();
  gate busy(backend);
  pool.post([&] { (void)db.acquire(); });
  pool.post([&] { backend.submit([] {}).get(); });
  EXPECT_TRUE(eventually([&] { return pool.activity().blocked == 2; }));
  std::this_thread::sleep_for(200ms);
  held.release();
  busy.open();
  pool.shutdown();
  EXPECT_GE(pool.measured().contended, 300ms);
}

TEST(Measurement, KeepsNoDescriptorOpen) {
  const auto descriptors = [] {
    return std::distance(std::filesystem::directory_iterator("/proc/self/fd"),
                         {});
  };
  const auto before = descriptors();
  thread_pool pool(4, {.measure = true});
  pool.post(let_others_sleep);
  pool.wait_idle();
  EXPECT_EQ(descriptors(), before);
}
