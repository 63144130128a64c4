// Looking for names that tell two pools apart ends, though their owners point
// to each other.
// RUN: timeout 120 %pooltidy pools %s -- -std=c++20 2>&1 | FileCheck %s
// CHECK: ; 1 pool;

#include "Inputs/pool.h"

struct Peer {
  Peer *other = nullptr;
  Pool pool{1};
};

int main() {
  Peer *left = new Peer, *right = new Peer;
  left->other = right;
  right->other = left;
  left->pool.post([] {});
  right->pool.post([] {});
}
