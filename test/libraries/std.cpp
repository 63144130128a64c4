// A future is followed through algorithms, views, tuples and binders, whether
// they are modelled or read.
// RUN: %check_pooltidy %s
// RUN: %exits 1 %pooltidy check %s -- -std=c++20 -w -D_GLIBCXX_DEBUG | FileCheck %s --implicit-check-not=warning:

#include "../checks/Inputs/pool.h"
#include <algorithm>
#include <any>
#include <list>
#include <map>
#include <numeric>
#include <ranges>
#include <span>
#include <unordered_map>

using Future = std::future<void>;

template <class Container = std::vector<Future>> Container start(Pool &pool) {
  Container parts;
  for (int i = 0; i < 3; ++i)
    parts.push_back(pool.submit([] {}));
  return parts;
}

static void counted() {
  Pool pool(1);
  pool.post([&] {
    auto parts = start(pool);
    std::count_if(parts.begin(), parts.end(), [](Future &each) {
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
      each.get();
      return true;
    });
  });
}

static void reduced() {
  Pool pool(1);
  pool.post([&] {
    auto parts = start(pool);
    std::transform_reduce(parts.begin(), parts.end(), 0, std::plus<>(), [](Future &each) {
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
      each.get();
      return 1;
    });
  });
}

static void erased() {
  Pool pool(1);
  pool.post([&] {
    auto parts = start(pool);
    std::erase_if(parts, [](Future &each) {
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
      each.wait();
      return true;
    });
  });
}

static void firstFew() {
  Pool pool(1);
  pool.post([&] {
    auto parts = start(pool);
    std::for_each_n(parts.begin(), 2, [](Future &each) { each.get(); });
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
}

static void movedByAnAlgorithm() {
  Pool pool(1);
  pool.post([&] {
    auto parts = start(pool);
    std::vector<Future> all;
    std::move(parts.begin(), parts.end(), std::back_inserter(all));
    for (Future &each : all)
      each.get();
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
}

static void movedByARangeAlgorithm() {
  Pool pool(1);
  pool.post([&] {
    auto parts = start(pool);
    std::deque<Future> all;
    std::ranges::move(parts, std::back_inserter(all));
    all.front().get();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
}

static void rangeAlgorithm() {
  Pool pool(1);
  pool.post([&] {
    auto parts = start(pool);
    std::ranges::for_each(parts, [](Future &each) { each.get(); });
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
}

static void rangeAlgorithmWithAMember() {
  Pool pool(1);
  pool.post([&] {
    auto parts = start(pool);
    std::ranges::for_each(parts, &Future::wait);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
}

static void rangePredicate() {
  Pool pool(1);
  pool.post([&] {
    auto parts = start(pool);
    std::ranges::all_of(parts, [](Future &each) {
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
      each.get();
      return true;
    });
  });
}

static void reversedView() {
  Pool pool(1);
  pool.post([&] {
    auto parts = start(pool);
    for (Future &each : parts | std::views::reverse)
      each.get();
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
}

static void chainedViews() {
  Pool pool(1);
  pool.post([&] {
    auto parts = start(pool);
    for (Future &each : parts | std::views::filter([](Future &f) { return f.valid(); }) | std::views::take(2))
      each.get();
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
}

static void valuesOfAMap() {
  Pool pool(1);
  pool.post([&] {
    std::map<int, Future> parts;
    for (int i = 0; i < 3; ++i)
      parts[i] = pool.submit([] {});
    for (Future &each : parts | std::views::values)
      each.get();
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
}

static void viewSubmits() {
  Pool pool(1);
  pool.post([&] {
    auto started = std::views::iota(0, 3) | std::views::transform([&](int) { return pool.submit([] {}); });
    std::vector<Future> parts(started.begin(), started.end());
    for (Future &each : parts)
      each.get();
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
}

static void viewIsCopied() {
  Pool pool(1);
  pool.post([&] {
    std::vector<Future> parts;
    std::ranges::transform(std::views::iota(0, 3), std::back_inserter(parts), [&](int) { return pool.submit([] {}); });
    parts.back().get();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
}

static void listIterator() {
  Pool pool(1);
  pool.post([&] {
    auto parts = start<std::list<Future>>(pool);
    for (auto at = parts.begin(); at != parts.end(); ++at)
      at->get();
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
}

static void dequeIterator() {
  Pool pool(1);
  pool.post([&] {
    auto parts = start<std::deque<Future>>(pool);
    std::next(parts.begin() + 1)->get();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
}

static void hashIterator() {
  Pool pool(1);
  pool.post([&] {
    std::unordered_map<int, Future> parts;
    parts.emplace(1, pool.submit([] {}));
    if (auto found = parts.find(1); found != parts.end())
      found->second.get();
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
}

static void tupleKeepsItsElementsApart() {
  Pool pool(1);
  pool.post([&] {
    Pool other(1);
    auto [near, far] = std::make_tuple(pool.submit([] {}), other.submit([] {}));
    far.get();
    near.get();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
}

static void tied() {
  Pool pool(1);
  pool.post([&] {
    Future part;
    int id;
    std::tie(id, part) = std::pair(1, pool.submit([] {}));
    part.get();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
}

static void applied() {
  Pool pool(1);
  pool.post([&] {
    std::apply([](auto &&...each) { (each.get(), ...); },
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
               std::tuple(pool.submit([] {}), pool.submit([] {})));
  });
}

static void boundInFront() {
  Pool pool(1);
  pool.post([&] {
    auto sum = std::bind_front([](const std::shared_future<void> &part, int) {
      part.get();
    }, pool.submit([] {}).share());
    std::function<void(int)> erased = sum;
    erased(1);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
}

static void heldInAnAny() {
  Pool pool(1);
  pool.post([&] {
    std::any part = pool.submit([] {}).share();
    std::any_cast<std::shared_future<void> &>(part).get();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
}

static void freeAtomicFunctions() {
  Pool pool(1);
  pool.post([&] {
    std::atomic<int> done{0};
    pool.post([&] { std::atomic_store(&done, 1); });
    while (!std::atomic_load(&done))
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
      std::this_thread::yield();
  });
}

static void atomicReference() {
  Pool pool(1);
  pool.post([&] {
    int done = 0;
    pool.post([&] { std::atomic_ref(done).store(1); });
    std::atomic_ref(done).wait(0);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
}

static void noDeadline() {
  Pool pool(1);
  pool.post([&] {
    pool.submit([] {}).wait_until(std::chrono::steady_clock::time_point::max());
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
}

static void aDeadline() {
  Pool pool(1);
  pool.post([&] {
    pool.submit([] {}).wait_until(std::chrono::steady_clock::now() + std::chrono::seconds(1));
  });
}

static void anotherPoolsFutures() {
  Pool pool(1);
  pool.post([&] {
    Pool other(1);
    auto parts = start(other);
    auto unawaited = start(pool);
    std::ranges::for_each(parts | std::views::reverse, [](Future &each) { each.get(); });
  });
}

static void pairOfFutures() {
  Pool pool(1);
  pool.post([&] {
    Pool other(1);
    auto [near, far] = std::pair(pool.submit([] {}), other.submit([] {}));
    far.get();
    near.get();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
}

static void partOfASpan() {
  Pool pool(1);
  pool.post([&] {
    auto parts = start(pool);
    for (Future &each : std::span(parts).subspan(1))
      each.get();
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
}

static void extractedNode() {
  Pool pool(1);
  pool.post([&] {
    std::map<int, Future> parts;
    parts.emplace(1, pool.submit([] {}));
    parts.extract(1).mapped().get();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
}

static void rangeOfAKey() {
  Pool pool(1);
  pool.post([&] {
    std::multimap<int, Future> parts;
    parts.emplace(1, pool.submit([] {}));
    for (auto [at, end] = parts.equal_range(1); at != end; ++at)
      at->second.get();
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
}

int main() {
  counted();
  reduced();
  erased();
  firstFew();
  movedByAnAlgorithm();
  movedByARangeAlgorithm();
  rangeAlgorithm();
  rangeAlgorithmWithAMember();
  rangePredicate();
  reversedView();
  chainedViews();
  valuesOfAMap();
  viewSubmits();
  viewIsCopied();
  listIterator();
  dequeIterator();
  hashIterator();
  tupleKeepsItsElementsApart();
  tied();
  applied();
  boundInFront();
  heldInAnAny();
  freeAtomicFunctions();
  atomicReference();
  noDeadline();
  aDeadline();
  anotherPoolsFutures();
  pairOfFutures();
  partOfASpan();
  extractedNode();
  rangeOfAKey();
}
