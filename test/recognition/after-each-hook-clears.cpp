// The pool's hook clears the tags after every task.
// RUN: %check_pooltidy %s
// RUN: %finishes %s
#include "Inputs/static_pool.h"
#include <string>
#include <vector>

static thread_local std::vector<std::string> tags;
static std::size_t logLine() { return tags.size(); }
static std::size_t handle(std::string user) {
  tags.push_back(user);
  return logLine();
}
int main() {
  static_pool<1> pool;
  pool.after_each = [] { tags.clear(); };
  pool.spawn(handle, "ann").get();
  return pool.spawn(handle, "bo").get() == 1 ? 0 : 1;
}
