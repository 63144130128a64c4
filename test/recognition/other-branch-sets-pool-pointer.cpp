// Only one branch is taken, so the task that turns fanning out on cannot affect
// the task of the other branch, which would then wait for a child.
// RUN: %check_pooltidy %s
// RUN: %finishes %s
#include "../checks/Inputs/pool.h"
#include <atomic>

static std::atomic<Pool *> helpers = nullptr;

static void render() {
  if (Pool *pool = helpers.load())
    pool->submit([] {}).get();
}

int main(int argc, char **) {
  Pool pool(1);
  if (argc > 1) {
    pool.submit([&] { helpers = &pool; }).get();
    render();
  } else {
    pool.submit(render).get();
  }
}
