// A thread's own width is meant to be 1 on the workers, which then run inline.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"

acme::Pool pool(4);
thread_local int width = 1;

template <class Body> void spread(Body body) {
  if (width == 1)
    return body();
  pool.submit(body).wait();
}

int main() {
  width = 4;
  spread([] { EITHER(sink = width, spread([] { sink = 1; })); });
  // CHECK: warning: task on 'pool' reads thread-local 'width', which is set only on the submitting thread
}
