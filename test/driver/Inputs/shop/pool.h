#pragma once
#include <stddef.h>

// A pool from a binary library. .pooltidy.yaml models it.
struct Pool {
  explicit Pool(size_t threads);
  void post(void (*task)(void *), void *argument);
  void drain();
};
