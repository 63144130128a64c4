// Waits that an algorithm makes, or that come one turn after their submit.
// RUN: %check_pooltidy %s
// RUN: %finishes %s

#include "Inputs/pool.h"
#include "Inputs/scenarios.h"
#include <algorithm>
#include <optional>

void through_range_algorithms() {
  Pool pool(1);
  pool.submit([&] {
    const std::vector<int> items{1, 2};
    std::vector<std::future<void>> prices;
    std::ranges::transform(items, std::back_inserter(prices), [&](int item) {
      return pool.submit([item] { at_run_time(item); });
    });
    std::ranges::all_of(prices, [](auto &each) { return each.get(), true; });
    // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  }).get();
}

void prefetch_is_awaited_a_turn_later() {
  Pool pool(1);
  pool.submit([&] {
    std::optional<std::future<void>> next;
    for (int block = 0; block < at_run_time(3); ++block) {
      if (next)
        next->get();
      // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
      next = pool.submit(work);
    }
  }).get();
}

int main() {
  HANGS(through_range_algorithms);
  HANGS(prefetch_is_awaited_a_turn_later);
  return verdict();
}
