// A worker's index comes from a loop, so it is never the number for "none".
// RUN: %check_pooltidy %s
// RUN: %finishes %s
#include "Inputs/channel.h"
#include "Inputs/signals.h"
#include <functional>
#include <thread>
#include <vector>

static thread_local unsigned workerIndex = ~0u;
static Channel<std::function<void()>> jobs;

static void runAndWait(std::function<void()> job) {
  if (workerIndex != ~0u)
    return job();
  Later<int> done;
  jobs.push([=]() mutable { job(), done.fill(0); });
  done.take();
}

int main() {
  std::vector<std::jthread> workers;
  for (unsigned index = 0; index < 1; ++index)
    workers.emplace_back([index] {
      workerIndex = index;
      for (std::function<void()> job; jobs.pop(job);)
        job();
    });
  runAndWait([] { runAndWait([] {}); });
  jobs.close();
}
