// A builtin is the system's, whichever file is the first to use it.
// RUN: %pooltidy dump %s -- | FileCheck %s
// CHECK: callee __builtin_ctz(j) -> i sealed system

int lowest(unsigned bits) { return __builtin_ctz(bits); }
