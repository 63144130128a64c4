// A worker that runs tasks is not a task that helps while it waits.
// RUN: %check_pooltidy %s
// RUN: %finishes %s
#include "Inputs/channel.h"
#include <cstdio>
#include <functional>
#include <thread>

static thread_local const char *doing = nullptr;

int main() {
  Channel<std::function<void()>> jobs;
  std::jthread worker([&] {
    doing = "starting";
    if (std::function<void()> job; jobs.pop(job))
      job();
    std::puts(doing);
  });
  jobs.push([] { doing = "compacting"; });
}
