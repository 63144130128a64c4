// Library code that no model names is read if it is given something of the program's.
// RUN: %pooltidy dump %s -- -std=c++17 > %t
// RUN: FileCheck %s --input-file %t && FileCheck %s --input-file %t --check-prefix=UNREAD
// RUN: %compare_facts %s -- -std=c++17

#include <algorithm>
#include <tuple>
#include <vector>

long carried(std::vector<int> &numbers) {
  return std::count_if(numbers.begin(), numbers.end(), [](int each) { return each > 0; });
}
// CHECK-DAG: function std::count_if

long plain(std::vector<int> &numbers) { return std::count(numbers.begin(), numbers.end(), 0); }
// CHECK-DAG: callee std::count({{.*}} sealed

void modelled(std::vector<int> &numbers) {
  std::sort(numbers.begin(), numbers.end(), [](int left, int right) { return left > right; });
}
// CHECK-DAG: callee std::sort({{.*}} sealed
// UNREAD-NOT: function std::{{sort|vector|__normal_iterator}}

// Each base of a tuple has a field of the same name.
int second(std::tuple<int, int> both) { return std::get<1>(both); }
// CHECK-DAG: field _M_head_impl#0
// CHECK-DAG: field _M_head_impl#1
