// No build compiles the code that is only for analysers, so it may have rotted.
// RUN: %pooltidy dump %s -- | FileCheck %s
// CHECK-DAG: function main
// CHECK-DAG: annotation threads 4 on global pool

#include <pooltidy/annotations.h>

#ifdef __clang_analyzer__
#define DEBUG_ASSERT(condition) (void)(condition)
#else
#define DEBUG_ASSERT(condition)
#endif

POOLTIDY_THREADS(4) int pool;

int main() {
  DEBUG_ASSERT(declared_only_in_debug_builds);
  return pool;
}
