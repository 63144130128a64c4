// Every annotation, in the place where it belongs. This file only has to
// compile.

#include <pooltidy/annotations.h>

struct pool {};
constexpr int cores = 4;

POOLTIDY_THREADS(2 * cores) POOLTIDY_WORKLOAD(cores, 2.5, 80) pool requests;
POOLTIDY_BOTTLENECK(100, 80, 1) pool writers;
POOLTIDY_PER_THREAD thread_local int scratch;
POOLTIDY_LONG_RUNNING void serve();
auto listen = []() POOLTIDY_LONG_RUNNING { serve(); };

struct service {
  POOLTIDY_CAPACITY(17) POOLTIDY_DEMAND(8, 3) pool connections;
};
