// A thread's stack of scopes is made by the first scope and freed by the last.
// RUN: %check_pooltidy %s
// RUN: %finishes %s
#include "../checks/Inputs/pool.h"
#include <cstdio>
#include <cstdlib>

struct Timer;
static thread_local std::vector<Timer *> *timers = nullptr;

struct Timer {
  Timer() {
    if (!timers)
      timers = new std::vector<Timer *>;
    else
      std::printf("inside %zu others\n", timers->size());
    timers->push_back(this);
  }
  ~Timer() {
    timers->pop_back();
    if (timers->empty()) {
      delete timers;
      timers = nullptr;
    }
  }
};

static bool verify(int input) {
  Timer whole;
  if (std::rand() == input)
    return false;
  std::unique_ptr<Timer> step(new Timer);
  for (int i = 0; i < std::rand() % 4; ++i) {
    step.reset();
    if (std::rand() % 2)
      step.reset(new Timer);
    if (std::rand() == i)
      return false;
  }
  step.reset();
  step.reset(new Timer);
  if (std::rand() == input)
    throw input;
  return true;
}

int main() {
  Pool pool(1);
  for (int i = 0; i < 3; ++i)
    pool.submit([i] { verify(i); }).get();
}
