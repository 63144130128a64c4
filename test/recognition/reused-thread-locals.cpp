// Locals that were made thread_local to spare an allocation.
// RUN: %check_pooltidy %s
#include "../checks/Inputs/pool.h"
#include <cstdio>
#include <cstdlib>
#include <string>
#include <unordered_set>

static void handle() {
  static thread_local std::string session;
  if (const char *cookie = std::getenv("COOKIE"))
    session = cookie;
  // CHECK: :[[@LINE-1]]:{{.*}} warning: thread-local 'session' {{.*}} [pool-thread-local-leak]
  if (const char *query = std::getenv("QUERY"); query && session.empty())
    session = query;
  std::puts(session.c_str());
}

static bool isCached(int key) {
  static thread_local std::unordered_set<int> seen;
  if (seen.find(key) != seen.end())
    return true;
  seen.insert(key);
  return false;
}

int main(int count, char **) {
  Pool pool(4);
  static thread_local std::unordered_set<int> committed;
  committed.clear();
  for (int i = 0; i < count; ++i)
    committed.insert(std::rand());
  isCached(count);
  for (int i = 0; i < count; ++i) {
    pool.post([i] { std::printf("%d", committed.find(i) != committed.end()); });
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} 'committed', {{.*}} [pool-thread-local-lost]
    pool.post([i] { std::printf("%d", isCached(i)); });
    pool.post(handle);
  }
}
