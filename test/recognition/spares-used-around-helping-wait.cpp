// Tasks that run during a wait take from and add to the thread's spare buffers,
// and the waiter goes on from wherever they leave them.
// RUN: %check_pooltidy %s
// RUN: %finishes %s
#include "../checks/Inputs/pool.h"
#include <cstdlib>

struct Spares {
  void *take() { return count > 0 ? slots[--count] : std::malloc(64); }
  void give(void *buffer) {
    if (count < 8)
      slots[count++] = buffer;
    else
      std::free(buffer);
  }
  void forget() { count = 0; }

  void *slots[8];
  int count = 0;
};
static thread_local Spares spares;

int main() {
  Pool pool(2);
  std::vector<std::future<void>> images;
  for (int image = 0; image < 4; ++image)
    images.push_back(pool.submit([&] {
      spares.forget();
      spares.give(std::malloc(64));
      std::future<void> tile = pool.submit([] {
        spares.forget();
        spares.give(std::malloc(64));
        spares.give(std::malloc(64));
      });
      pool.help_until(tile);
      spares.give(spares.take());
    }));
  for (std::future<void> &each : images)
    each.get();
}
