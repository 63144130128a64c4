// A library submits only for the items that its caller has added.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"
#include <vector>

static acme::Pool senders(2), signers(2);

class Batch {
public:
  void add(int item);
  void flush();

private:
  std::vector<int> items_;
};

void Batch::add(int item) { items_.push_back(item); }

void Batch::flush() {
  if (items_.empty())
    return;
  senders.submit([] {
    EITHER(senders, signers).submit([] {}).wait();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'senders' (2 threads) waits {{.*}} [pool-nested-wait]
  });
}
