// RUN: %check_pooltidy %s

#include "Inputs/connections.h"
#include "Inputs/pool.h"
#include <pooltidy/annotations.h>

struct Opaque {};
constexpr int cores = 4;

POOLTIDY_THREADS(2 * cores) Opaque constant_expression;
POOLTIDY_WORKLOAD(cores, 20, 0) Opaque never_waits;
POOLTIDY_THREADS(4) POOLTIDY_THREADS(4) Opaque repeated;

POOLTIDY_THREADS(0) Opaque no_threads;
// CHECK: :[[@LINE-1]]:{{.*}} warning: POOLTIDY_THREADS takes numbers of at least 1{{.*}} [pool-annotation]
// CHECK-NEXT: note: the annotation is ignored
POOLTIDY_CAPACITY(-1) Opaque negative;
// CHECK: :[[@LINE-1]]:{{.*}} warning: POOLTIDY_CAPACITY takes numbers of at least 1{{.*}} [pool-annotation]
POOLTIDY_CAPACITY(1) POOLTIDY_DEMAND(8, 0) Opaque holds_none;
// CHECK: :[[@LINE-1]]:{{.*}} warning: POOLTIDY_DEMAND takes numbers of at least 1{{.*}} [pool-annotation]
POOLTIDY_THREADS("four") Opaque text;
// CHECK: :[[@LINE-1]]:{{.*}} warning: POOLTIDY_THREADS takes whole numbers{{.*}} [pool-annotation]
POOLTIDY_WORKLOAD(4, 0.5, 80) Opaque fraction;
// CHECK: :[[@LINE-1]]:{{.*}} warning: POOLTIDY_WORKLOAD takes whole numbers{{.*}} [pool-annotation]
POOLTIDY_WORKLOAD(4, 20, -1) Opaque negative_wait;
// CHECK: :[[@LINE-1]]:{{.*}} warning: POOLTIDY_WORKLOAD cannot have a negative wait{{.*}} [pool-annotation]
POOLTIDY_BOTTLENECK(80, 100, 1) Opaque swapped;
// CHECK: :[[@LINE-1]]:{{.*}} warning: POOLTIDY_BOTTLENECK has a bottleneck time longer than the response time{{.*}} [pool-annotation]
[[clang::annotate("pooltidy.demand", 3)]] Opaque too_few;
// CHECK: :[[@LINE-1]]:{{.*}} warning: POOLTIDY_DEMAND takes 2 arguments{{.*}} [pool-annotation]
[[clang::annotate("pooltidy.thraeds", 3)]] Opaque misspelt;
// CHECK: :[[@LINE-1]]:{{.*}} warning: POOLTIDY_THRAEDS is not an annotation{{.*}} [pool-annotation]
[[clang::annotate("another.tool", 3)]] Opaque not_ours;

POOLTIDY_LONG_RUNNING Opaque not_a_function;
// CHECK: :[[@LINE-1]]:{{.*}} warning: POOLTIDY_LONG_RUNNING is not on a function{{.*}} [pool-annotation]
POOLTIDY_THREADS(4) void not_a_variable() {}
// CHECK: :[[@LINE-1]]:{{.*}} warning: POOLTIDY_THREADS is not on a variable{{.*}} [pool-annotation]

POOLTIDY_THREADS(4)
POOLTIDY_THREADS(8) Opaque two_sizes;
// CHECK: :[[@LINE-1]]:{{.*}} warning: POOLTIDY_THREADS contradicts an earlier one{{.*}} [pool-annotation]
// CHECK-NEXT: :[[@LINE-3]]:{{.*}} note: the earlier one is here

void denies_the_code() {
  POOLTIDY_CAPACITY(8) Connections db(4);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: POOLTIDY_CAPACITY declares 8 connections, but the code makes 4{{.*}} [pool-annotation]
  POOLTIDY_THREADS(8) Pool pool(2);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: POOLTIDY_THREADS declares 8 threads, but the code makes 2{{.*}} [pool-annotation]
  pool.post([&] { Lease lease(db); });
}

void agrees_with_the_code() {
  POOLTIDY_CAPACITY(4) Connections db(4);
  POOLTIDY_THREADS(2) Pool pool(2);
  pool.post([&] { Lease lease(db); });
}

int configured();

// Were these sizes unknown, both faults would be reported.
void supplies_safe_sizes() {
  POOLTIDY_CAPACITY(3) Connections db(configured());
  POOLTIDY_THREADS(2) Pool pool(configured());
  pool.submit([&] { pool.submit([] {}).get(); }).get();
  for (int i = 0; i < 8; ++i)
    pool.post([&] { Lease outer(db), inner(db); });
}

void supplies_faulty_sizes() {
  POOLTIDY_CAPACITY(2) Connections db(configured());
  POOLTIDY_THREADS(2) Pool pool(configured());
  for (int i = 0; i < 8; ++i)
    pool.post([&] { Lease outer(db), inner(db); });
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'db' has 2 connections, but 2 threads holding 2 each need 3{{.*}} [pool-undersized-connections]
}

int main() {
  denies_the_code();
  agrees_with_the_code();
  supplies_safe_sizes();
  supplies_faulty_sizes();
}
