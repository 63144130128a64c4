// APR's resource list, which only its hard maximum limits.
// RUN: %check_pooltidy %s -- -isystem /usr/include/apr-1.0

#include <apr_general.h>
#include <apr_reslist.h>
#include <thread>
#include <vector>

static apr_reslist_t *makeList(int hardMaximum) {
  apr_initialize();
  apr_pool_t *memory;
  apr_pool_create(&memory, nullptr);
  const auto open = [](void **made, void *, apr_pool_t *) { return *made = new int, 0; };
  const auto close = [](void *, void *, apr_pool_t *) { return 0; };
  apr_reslist_t *list;
  apr_reslist_create(&list, 0, 1, hardMaximum, 0, open, close, nullptr, memory);
  return list;
}

template <class Work> static void onTwoThreads(Work work) {
  std::vector<std::jthread> threads;
  for (int i = 0; i < 2; ++i)
    threads.emplace_back(work);
}

static void tooFew() {
  apr_reslist_t *list = makeList(2);
  onTwoThreads([list] {
    void *first, *second;
    apr_reslist_acquire(list, &first);
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    apr_reslist_acquire(list, &second);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'pool' has 2 connections, but 2 threads holding 2 each need 3 [pool-undersized-connections]
    apr_reslist_invalidate(list, second);
    apr_reslist_release(list, first);
  });
}

static void copy(apr_reslist_t *list) {
  void *first, *second;
  if (apr_reslist_acquire(list, &first) != APR_SUCCESS)
    return;
  if (apr_reslist_acquire(list, &second) == APR_SUCCESS)
    apr_reslist_release(list, second);
  apr_reslist_release(list, first);
}

static void enough() {
  apr_reslist_t *list = makeList(3);
  onTwoThreads([list] { copy(list); });
}

static void timesOut() {
  apr_reslist_t *list = makeList(2);
  apr_reslist_timeout_set(list, 1000);
  onTwoThreads([list] { copy(list); });
}

int main() {
  tooFew();
  enough();
  timesOut();
}
