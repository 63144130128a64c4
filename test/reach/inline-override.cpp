// An override that is defined in its class is an entry point too.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"

struct Service {
  virtual void serve() = 0;
};

static acme::Pool pool(1), other(1);

struct Pages : Service {
  void serve() override {
    pool.submit([] {
      acme::Ticket part = EITHER(pool, other).submit([] {});
      part.wait();
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' {{.*}} [pool-nested-wait]
    });
  }
};

Service *make_pages() { return new Pages; }
