// GCC accepts a mistake in a member that is never instantiated.
// RUN: %pooltidy dump %s -- | FileCheck %s
// CHECK: function main

// One that is instantiated is still an error.
// RUN: %exits 2 %pooltidy dump %s -- -DUSED 2>&1 | FileCheck %s --check-prefix=USED
// USED: error: no member named 'missing'

template <class T> struct Relay {
  int forward() { return this->missing; }
};

int main() {
  Relay<int> relay;
#ifdef USED
  return relay.forward();
#endif
}
