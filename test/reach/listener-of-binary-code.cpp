// Code with no source calls the virtual methods of an object that it is handed.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"

struct Listener {
  virtual void changed() = 0;
};
void watch(Listener *listener);

struct Reloader : Listener {
  void changed() override {
    loaders.submit([this] {
      EITHER(loaders, parsers).submit([] {}).wait();
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: task on '{{.*}}loaders' (1 thread) waits {{.*}} [pool-nested-wait]
    });
  }
  acme::Pool loaders{1}, parsers{1};
};

int main() {
  Reloader reloader;
  watch(&reloader);
}
