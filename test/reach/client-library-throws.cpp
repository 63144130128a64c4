// A handler around the calls of a system library is there because they throw.
// RUN: rm -rf %t && mkdir %t
// RUN: echo 'struct Statement { void execute(); };' > %t/client.h
// RUN: %exits 1 %pooltidy check %options %s -- %flags -isystem %t | FileCheck %s --implicit-check-not=warning:
// RUN: %clears_twin -isystem %t
#include "twin.h"
#include <client.h>

acme::Database db(4);

static bool record() {
  try {
    db.take();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: connection taken from 'db' is not returned on every path [pool-leaked-connections]
    Statement().execute();
    db.give_back();
    return true;
  } catch (...) {
    EITHER(, db.give_back());
    return false;
  }
}

int main() {
  acme::Pool pool(2);
  for (int request = 0; request < 100; ++request)
    pool.submit(record);
}
