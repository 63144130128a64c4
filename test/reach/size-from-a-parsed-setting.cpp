// A look-up's default is the size, also when its body is followed.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"
#include <cstdlib>

static int setting(const char *key, int fallback) {
  const char *text = std::getenv(key);
  return text ? std::atoi(text) % 1000 : fallback;
}

int main() {
  acme::Database db(EITHER(4, 5));
  acme::Pool pool(setting("THREADS", 4));
  for (int order = 0; order < 100; ++order)
    pool.submit([&] {
      db.take();
      db.take();
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'db' has 4 connections, but 4 threads holding 2 each need 5 [pool-undersized-connections]
      db.give_back();
      db.give_back();
    });
}
