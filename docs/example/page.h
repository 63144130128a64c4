#pragma once

#include "thread_pool.h"
#include <string>

class PageRenderer {
public:
  explicit PageRenderer(ThreadPool &pool) : pool_(pool) {}
  std::string render(const std::string &body);

private:
  ThreadPool &pool_;
};
