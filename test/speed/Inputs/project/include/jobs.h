#pragma once
#include "pool.h"

struct Header : Job {
  void run() override;
};

struct Page : Job {
  explicit Page(Pool &parts) : parts(parts) {}
  void run() override;
  Pool &parts;
};
