// An OpenMP region is run by a team of threads.
// RUN: %check_pooltidy %s -- -fopenmp

#include "../checks/Inputs/connections.h"

int unknownNumber();

static void eachThreadHoldsTwo() {
  Connections connections(2);
  #pragma omp parallel for num_threads(4)
  for (int i = 0; i < 8; ++i) {
    Lease first(connections);
    Lease second(connections);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} [pool-undersized-connections]
  }
}

static void fewIterations() {
  Connections connections(3);
  #pragma omp parallel for num_threads(4)
  for (int i = 0; i < 2; ++i) {
    Lease first(connections);
    Lease second(connections);
  }
}

static void oneThreadAtATime() {
  Connections connections(2);
  #pragma omp parallel num_threads(4)
  {
  #pragma omp critical
    {
      Lease first(connections);
      Lease second(connections);
    }
  }
}

static void valueStaysBehind() {
  static thread_local int scale;
  scale = unknownNumber();
  int sum = 0;
  #pragma omp parallel for num_threads(2) reduction(+ : sum)
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} [pool-thread-local-lost]
  for (int i = 0; i < 8; ++i)
    sum += scale;
}

static void valueIsCopiedIn() {
  static int scale;
  #pragma omp threadprivate(scale)
  scale = unknownNumber();
  int sum = 0;
  #pragma omp parallel for num_threads(2) reduction(+ : sum) copyin(scale)
  for (int i = 0; i < 8; ++i)
    sum += scale;
}

int main() {
  eachThreadHoldsTwo();
  fewIterations();
  oneThreadAtATime();
  valueStaysBehind();
  valueIsCopiedIn();
}
