#pragma once
#include "pool.h"

class Pricing {
public:
  explicit Pricing(Pool &pool) : pool_(pool) {}
  void total();

private:
  Pool &pool_;
};
