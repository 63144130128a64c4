// Versions 3 to 5 of BS::thread_pool, whose waits all block.
// RUN: %check_pooltidy %s --check-prefixes=V3 -- -I%S/Inputs -DVERSION=3
// RUN: %check_pooltidy %s -- -I%S/Inputs -DVERSION=4
// RUN: %check_pooltidy %s --check-prefixes=CHECK,V5 -- -I%S/Inputs -DVERSION=5

#include <BS_thread_pool.hpp>

#if VERSION == 3
void submitWithArguments() {
  BS::thread_pool pool(1);
  pool.push_task([&] {
    pool.submit([](int n) { return n; }, 1).get();
    // V3: :[[@LINE-1]]:{{.*}} warning: {{.*}}'pool{{.*}} [pool-nested-wait]
  });
}

void nestedLoops() {
  BS::thread_pool pool(4);
  auto rows = pool.parallelize_loop(100, [&](int, int) {
    auto cells = pool.parallelize_loop(100, [](int, int) {});
    cells.wait();
    // V3: :[[@LINE-1]]:{{.*}} warning: {{.*}}'pool{{.*}} [pool-nested-wait]
  });
  rows.wait();
}

void waitsFromOutside() {
  BS::thread_pool pool;
  pool.push_task([] {});
  pool.wait_for_tasks();
}
#else
void everyWorkerWaits() {
  BS::thread_pool pool(2);
  pool.detach_sequence(0, 2, [&](int) {
    pool.submit_task([] { return 1; }).get();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}'pool{{.*}} [pool-nested-wait]
  });
}

void fewerBlocksThanThreads() {
  BS::thread_pool pool(4);
  pool.detach_loop(0, 100, [&](int) { pool.submit_task([] {}).get(); }, 3);
}

void oneBlockForEachThread() {
  BS::thread_pool pool;
  pool.detach_loop(0, 100000, [&](int) {
    auto cells = pool.submit_loop(0, 100, [](int) {});
    cells.wait();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}'pool{{.*}} [pool-nested-wait]
  });
}

void futuresOneByOne() {
  BS::thread_pool pool(1);
  pool.detach_task([&] {
    auto cells = pool.submit_loop(0, 100, [](int) {});
    for (auto &cell : cells)
      cell.get();
      // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}'pool{{.*}} [pool-nested-wait]
  });
}

void resized() {
  BS::thread_pool pool(1);
  pool.reset(2);
  pool.detach_task([&] { pool.submit_task([] {}).get(); });
}

void inlineOnItsOwnWorker() {
  BS::thread_pool pool(1);
  pool.detach_task([&] {
    if (BS::this_thread::get_pool() != &pool)
      pool.submit_task([] {}).get();
  });
}

void waitsForEverything() {
  BS::thread_pool pool(8);
  pool.detach_task([&] {
    pool.wait();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}'pool{{.*}} [pool-nested-wait]
  });
}
#endif

#if VERSION == 5
void checkedWaitThrows() {
  BS::wdc_thread_pool pool(1);
  pool.detach_task([&] {
    try {
      pool.wait();
    } catch (...) {
    }
  });
}

void checksDoNotCoverFutures() {
  BS::wdc_thread_pool pool(1);
  pool.detach_task([&] {
    pool.submit_task([] {}).get();
    // V5: :[[@LINE-1]]:{{.*}} warning: {{.*}}'pool{{.*}} [pool-nested-wait]
  });
}
#endif
