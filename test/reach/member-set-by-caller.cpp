// A library submits only once its caller has used a setter.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"

struct Journal {
  int entries = 0;
};

static acme::Pool writers(2), disk(2);

class Store {
public:
  void attach(Journal *journal);
  void commit();

private:
  Journal *journal_ = nullptr;
};

void Store::attach(Journal *journal) { journal_ = journal; }

void Store::commit() {
  if (!journal_)
    return;
  writers.submit([] {
    EITHER(writers, disk).submit([] {}).wait();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'writers' (2 threads) waits {{.*}} [pool-nested-wait]
  });
}
