// Modelled library code is not read, but what it constructs, destroys and calls is.
// RUN: %pooltidy dump %s -- -std=c++17 > %t
// RUN: FileCheck %s --input-file %t && not grep '^function std::' %t
// RUN: %compare_facts %s -- -std=c++17

#include <functional>
#include <memory>
#include <optional>
#include <vector>

struct Pool {
  explicit Pool(long threads = 6);
};
template <class T> struct Lease {
  ~Lease() { T::release(); }
};
struct Slot {
  static void release();
};

void made(std::vector<Pool> &pools, std::optional<Pool> &spare) {
  std::make_shared<Pool>(2);
  std::make_unique<Pool>();
  pools.emplace_back('a');
  spare.emplace(true);
  std::make_unique<int[]>(3);
}
// CHECK-DAG: callee std::make_shared(i&&) {{.*}} forwards to Pool
// CHECK-DAG: callee std::make_unique() {{.*}} forwards to Pool
// CHECK-DAG: callee std::vector::emplace_back(c&&) {{.*}} forwards to Pool
// CHECK-DAG: callee std::optional::emplace(bool&&) {{.*}} forwards to Pool
// CHECK-DAG: callee std::make_unique(m) {{.*}} inline{{$}}
// CHECK-DAG: = copy 6  ; sealed.cpp:12:32

// Only the library instantiates this destructor and this call operator.
void hidden(std::vector<Lease<Slot>> &leases) {
  leases.clear();
  std::function<void(int)> task = [](auto) { Slot::release(); };
}
// CHECK-DAG: function Lease::~Lease
// CHECK-DAG: function hidden::(lambda)::operator()

// Only the library instantiates the smart pointer that leads to this type.
struct Shared {
  int member;
};
void emptied(std::vector<std::shared_ptr<Shared>> &all) { all.clear(); }
// CHECK-DAG: type Shared [6Shared] complete

void walked(std::vector<int> &numbers, int &sum) {
  for (int number : std::move(numbers))
    sum += number;
}
// CHECK-DAG: for-each std::vector %3
