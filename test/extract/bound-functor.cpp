// A template's call operator is instantiated though only a binder calls it. Before C++20, Clang does not need the binder's body.
// RUN: %pooltidy dump %s -- -std=c++17 | FileCheck %s
#include <functional>

void sort();

template <typename T> struct Sorter {
  void operator()() const { sort(); }
};

// CHECK: function Sorter::operator()
// CHECK: call sort
int main() { std::bind(Sorter<int>())(); }
