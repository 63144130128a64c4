// The function that keeps the connection could be handing it to its caller,
// but the caller drops what it returns.
// RUN: %exits 1 %pooltidy check %options %s -- %flags | FileCheck %s --implicit-check-not=warning:
// RUN: %clears_twin
#include "twin.h"
#include <cstdlib>

acme::Database db(4);

static long count_rows() {
  db.take();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: connection taken from 'db' is not returned on every path [pool-leaked-connections]
  if (std::rand()) {
    EITHER(, db.give_back());
    return 0;
  }
  db.give_back();
  return 1;
}

int main() {
  acme::Pool pool(2);
  for (int request = 0; request < 100; ++request)
    pool.submit([] { count_rows(); });
}
