// Four items must meet, and two threads work through them. This is missed.
// A counter that hands out indices is not seen as a queue of tasks.
// RUN: %check_pooltidy %s
// RUN: %hangs %s
#include <atomic>
#include <latch>
#include <thread>
#include <vector>

template <class Body> void for_each_index(int threads, int items, Body body) {
  std::atomic<int> next = 0;
  std::vector<std::jthread> team;
  for (int i = 0; i < threads; ++i)
    team.emplace_back([&] {
      for (int item = next++; item < items; item = next++)
        body(item);
    });
}

int main() {
  std::latch all(4);
  for_each_index(2, 4, [&](int) { all.arrive_and_wait(); });
}
