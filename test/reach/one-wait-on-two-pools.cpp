// A line that would stall on whichever pool it is given is one fault.
// RUN: %finds_fault
// RUN: %clears_twin
#include "twin.h"

static acme::Pool images(1), texts(1), parts(1);

static void render(acme::Pool &pool) {
  acme::Ticket page = pool.submit([&pool] {
    acme::Ticket part = EITHER(pool, parts).submit([] {});
    part.wait();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} [pool-nested-wait]
    // CHECK: note: the same fault shows on '{{images|texts}}', which is made here
  });
  page.wait();
}

int main() {
  render(images);
  render(texts);
}
