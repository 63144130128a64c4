// A setter that nothing in view calls does not give a pool to an object that
// was made without one.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"

class Encoder {
public:
  explicit Encoder(acme::Pool *pool) : pool_(pool) {}
  void use(acme::Pool *pool);
  void encode() {
    if (pool_)
      pool_->submit([] {}).wait();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits {{.*}} [pool-nested-wait]
  }

private:
  acme::Pool *pool_;
};

void Encoder::use(acme::Pool *pool) { pool_ = pool; }

int main() {
  acme::Pool pool(1);
  Encoder encoder(EITHER(&pool, nullptr));
  pool.submit([&] { encoder.encode(); }).wait();
}
