// A pointer to the thread's own storage is the same whichever task sets it.
// RUN: %check_pooltidy %s
// RUN: %finishes %s
#include "../checks/Inputs/pool.h"
#include <cstdio>

struct Scratch {
  char text[32];
};

static thread_local Scratch storage;
static thread_local Scratch *scratch = nullptr;

int main() {
  Pool pool(2);
  for (int i = 0; i < 4; ++i) {
    pool.post([] { scratch = &storage; });
    pool.post([i] {
      if (scratch)
        std::snprintf(scratch->text, sizeof scratch->text, "%d", i);
    });
  }
}
