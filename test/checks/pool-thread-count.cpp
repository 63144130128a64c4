// RUN: %check_pooltidy %s

#include "Inputs/pool.h"
#include <pooltidy/annotations.h>

// 4 cores x (1 + 80 / 20) is 20 threads.
struct Mixed {
  POOLTIDY_WORKLOAD(4, 20, 80) Pool nine{9};
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'nine' has 9 threads, under half the 20 that its declared workload calls for{{.*}} [pool-thread-count]
  // CHECK-NEXT: note: use about 20 threads
  POOLTIDY_WORKLOAD(4, 20, 80) Pool ten{10};
  POOLTIDY_WORKLOAD(4, 20, 80) Pool forty{40};
  POOLTIDY_WORKLOAD(4, 20, 80) Pool forty_one{41};
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'forty_one' has 41 threads, over twice the 20{{.*}} [pool-thread-count]

  // The declared cores stand in for the machine's.
  POOLTIDY_WORKLOAD(4, 20, 80) Pool per_core{int(std::thread::hardware_concurrency())};
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'per_core' has 4 threads, under half the 20{{.*}} [pool-thread-count]

  Pool undeclared{500};
};

// 100 ms / 80 ms under one lock is 1.25 threads.
struct Locked {
  POOLTIDY_BOTTLENECK(100, 80, 1) Pool two{2};
  POOLTIDY_BOTTLENECK(100, 80, 1) Pool three{3};
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'three' has 3 threads, over twice the 1.25 that its declared bottleneck calls for{{.*}} [pool-thread-count]

  // The tighter limit decides.
  POOLTIDY_WORKLOAD(4, 20, 80) POOLTIDY_BOTTLENECK(100, 80, 1) Pool both{20};
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'both' has 20 threads, over twice the 1.25{{.*}} [pool-thread-count]
};

struct Opaque {};
POOLTIDY_THREADS(2) POOLTIDY_WORKLOAD(4, 20, 80) Opaque declared;
// CHECK: :[[@LINE-1]]:{{.*}} warning: 'declared' has 2 threads, under half the 20{{.*}} [pool-thread-count]
POOLTIDY_WORKLOAD(4, 20, 80) Opaque size_unknown;

int main() {
  Mixed mixed;
  Locked locked;
  for (Pool *pool : {&mixed.nine, &mixed.ten, &mixed.forty, &mixed.forty_one})
    pool->post([] {});
  mixed.per_core.post([] {});
  mixed.undeclared.post([] {});
  locked.two.post([] {});
  locked.three.post([] {});
  locked.both.post([] {});
}
