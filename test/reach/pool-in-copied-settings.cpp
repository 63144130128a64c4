// Assigning a record assigns the pointer to a pool that is in it.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"
#include <string>

struct Settings {
  acme::Pool *outer = nullptr, *inner = nullptr;
  std::string name;
};

struct Encoder {
  Settings own;

  void configure(const Settings &given) {
    COSTLY
    own = given;
  }
  void encode() {
    own.outer->submit([this] {
      own.inner->submit([] {}).wait();
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on 'pool' (1 thread) waits for a task queued on the same pool
    });
  }
};

int main() {
  acme::Pool pool(1), other(1);
  Encoder encoder;
  encoder.configure({&pool, EITHER(&pool, &other)});
  encoder.encode();
}
