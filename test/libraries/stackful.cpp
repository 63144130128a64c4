// A coroutine with a stack of its own runs under whatever its caller holds.
// RUN: %check_pooltidy %s

#include "../checks/Inputs/connections.h"
#include <boost/coroutine2/all.hpp>
#include <ucontext.h>

using Coroutine = boost::coroutines2::coroutine<int>;

static void query(Connections *from) { Lease inner(*from); }

static void sourceStartsAtOnce() {
  Connections connections(1);
  Lease outer(connections);
  Coroutine::pull_type source([&](Coroutine::push_type &yield) { Lease inner(connections); yield(1); });
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} [pool-undersized-connections]
}

static void sinkStartsWhenFed() {
  Connections connections(1);
  Coroutine::push_type sink([&](Coroutine::pull_type &) { query(&connections); });
  Lease outer(connections);
  sink(1);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} [pool-undersized-connections]
}

static void contextIsEnteredLater() {
  Connections connections(1);
  ucontext_t inside, outside;
  {
    Lease outer(connections);
    makecontext(&inside, reinterpret_cast<void (*)()>(query), 1, &connections);
  }
  swapcontext(&outside, &inside);
}

static void contextIsEnteredUnderALease() {
  Connections connections(1);
  ucontext_t inside, outside;
  makecontext(&inside, reinterpret_cast<void (*)()>(query), 1, &connections);
  Lease outer(connections);
  swapcontext(&outside, &inside);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} [pool-undersized-connections]
}

static void contextIsMadeOnDemand(bool isMade) {
  Connections connections(1);
  ucontext_t inside = {}, outside;
  if (!isMade)
    makecontext(&inside, reinterpret_cast<void (*)()>(query), 1, &connections);
  Lease outer(connections);
  swapcontext(&outside, &inside);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} [pool-undersized-connections]
}

int main(int argc, char **) {
  sourceStartsAtOnce();
  sinkStartsWhenFed();
  contextIsEnteredLater();
  contextIsEnteredUnderALease();
  contextIsMadeOnDemand(argc > 1);
}
