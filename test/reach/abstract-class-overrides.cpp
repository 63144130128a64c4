// A library's abstract class runs its own overrides, on the same object.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"

struct Store {
  virtual void outputs() {}
  void describe() { outputs(); }
};

struct Remote : Store {
  Remote();
  virtual void connect() = 0;
  void outputs() override;
  void query();
  acme::Database connections{1};
};

Remote::Remote() = default;

void Remote::outputs() {
  connections.take();
  // CHECK: warning: '{{.*}}connections' has 1 connection{{.*}} [pool-undersized-connections]
  connections.give_back();
}

void Remote::query() {
  connections.take();
  EITHER(describe(), );
  connections.give_back();
  EITHER(, describe());
}
