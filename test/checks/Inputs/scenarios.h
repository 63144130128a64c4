// The oracle for a file of scenarios. The analysis sees main call each of them.
// Built and run, main gives each a process of its own, and succeeds only if all
// behave as it says.
#pragma once

#include <chrono>
#include <cstdlib>
#include <string>
#include <thread>

/// Long enough for the other threads to reach the same point.
inline void work() {
  std::this_thread::sleep_for(std::chrono::milliseconds(250));
}

/// A scenario goes wrong by failing one of these.
inline void require(bool holds) {
  if (!holds)
    std::_Exit(1);
}

/// Returns its argument, which the analysis cannot know.
inline int at_run_time(int value) {
  return std::atoi(std::to_string(value).c_str());
}

#ifdef __clang_analyzer__

#define HANGS(scenario) scenario()
#define GOES_WRONG(scenario) scenario()
#define FINISHES(scenario) scenario()
inline int verdict() { return 0; }

#else

#include <csignal>
#include <cstdio>
#include <sys/wait.h>
#include <unistd.h>

/// Runs the scenario below a process that exits with 0 if its status is right.
inline void start(const char *claim, void (*scenario)(), int expected) {
  if (fork() != 0)
    return;
  if (fork() == 0) {
    alarm(expected == SIGALRM ? 3 : 60);
    scenario();
    std::_Exit(0);
  }
  int status = 0;
  wait(&status);
  if (status != expected)
    std::fprintf(stderr, "not true: %s (wait status %d)\n", claim, status);
  std::_Exit(status != expected);
}

#define HANGS(scenario) start(#scenario " hangs", scenario, SIGALRM)
#define GOES_WRONG(scenario)                                                   \
  start(#scenario " goes wrong", scenario, W_EXITCODE(1, 0))
#define FINISHES(scenario) start(#scenario " finishes", scenario, 0)

inline int verdict() {
  bool failed = false;
  for (int status = 0; wait(&status) > 0;)
    failed |= status != 0;
  return failed;
}

#endif
