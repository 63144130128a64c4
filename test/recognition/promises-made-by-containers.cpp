// A promise that a container default-constructs is like any other.
// RUN: %check_pooltidy %s
// RUN: %finishes %s
#include "../checks/Inputs/pool.h"
#include "../checks/Inputs/scenarios.h"
#include <array>
#include <map>

void in_a_vector() {
  std::vector<std::promise<int>> parts(2);
  Pool pool(1);
  pool.post([&] {
    for (std::promise<int> &part : parts)
      pool.post([&part] { part.set_value(1); });
    for (std::promise<int> &part : parts)
      part.get_future().get();
      // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
}

void in_an_array() {
  std::array<std::promise<int>, 2> parts;
  Pool pool(1);
  pool.post([&] {
    for (std::promise<int> &part : parts)
      pool.post([&part] { part.set_value(1); });
    for (std::promise<int> &part : parts)
      part.get_future().get();
      // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
}

void in_a_map() {
  std::map<int, std::promise<int>> replies;
  Pool pool(1);
  pool.post([&] {
    std::future<int> reply = replies[7].get_future();
    pool.post([&] { replies[7].set_value(1); });
    reply.get();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
}

int main() {
  HANGS(in_a_vector);
  HANGS(in_an_array);
  HANGS(in_a_map);
  return verdict();
}
