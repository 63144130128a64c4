// A few lines of model make a binary-only pool visible. Without them, the
// summary says that nothing was checked.

// RUN: %check_pooltidy %s --config %S/Inputs/acme.yaml
// RUN: %exits 2 %pooltidy check %s -- 2>&1 | FileCheck %s --check-prefix=BLIND --implicit-check-not=warning:
// BLIND: no pool

// The example in docs/models.md is enough for the pool.
// RUN: sed -n '/^```yaml/,/^```$/{/```/d; p}' %root/docs/models.md > %t.yaml
// RUN: %exits 1 %pooltidy check %s --config %t.yaml -- | FileCheck %s --check-prefix=PAGE
// PAGE: warning: task on 'pool' (1 thread) waits {{.*}} [pool-nested-wait]

#include "Inputs/acme.h"

void same_pool() {
  acme::Pool pool(1);
  pool.submit([&] { pool.submit([] {}).wait(); });
  // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'pool' (1 thread) waits {{.*}} [pool-nested-wait]
}

void another_pool() {
  acme::Pool inner(1), outer(1);
  outer.submit([&] { inner.submit([] {}).wait(); });
}

void nested_connections() {
  acme::Database db(2);
  acme::Pool pool(2);
  for (int i = 0; i < 8; ++i)
    pool.submit([&] {
      db.take();
      db.take();
      // CHECK: :[[@LINE-1]]:{{.*}} warning: 'db' has 2 connections, {{.*}} need 3 [pool-undersized-connections]
      db.give_back();
      db.give_back();
    });
}

void called_back() {
  static acme::Pool handlers(1);
  acme::on_request([] {
    handlers.submit([] { handlers.submit([] {}).wait(); });
    // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'handlers' (1 thread) waits {{.*}} [pool-nested-wait]
  });
}

int main() {
  same_pool();
  another_pool();
  nested_connections();
  called_back();
}
