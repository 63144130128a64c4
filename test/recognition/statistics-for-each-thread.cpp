// Thread-locals that gather figures over many tasks, and a table that is probed
// under its own lock.
// RUN: %check_pooltidy %s
// RUN: %finishes %s
#include "../checks/Inputs/pool.h"
#include <atomic>
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <optional>

struct Totals {
  Totals() : counts(new std::vector<int>) {}
  std::vector<int> *counts;
};

static std::atomic<bool> timing;
static thread_local bool isTiming;
static thread_local long shortest = 1000;
static thread_local Totals totals;

static void begin() {
  if (!timing) return;
  if (isTiming) std::abort();
  isTiming = true;
}

static void end() {
  if (timing) isTiming = false;
}

static void flush() {
  std::printf("%ld %p\n", shortest, static_cast<void *>(totals.counts));
  totals = Totals();
}

static std::mutex mutex;
static std::vector<std::optional<int>> table(64);

static void enter(unsigned hash) {
  std::lock_guard lock(mutex);
  while (table[hash % 64]) ++hash;
  table[hash % 64] = 1;
}

int main(int count, char **) {
  Pool pool(2);
  timing = count > 1;
  for (int i = 0; i < 8; ++i)
    pool.post([i] {
      begin();
      const long length = std::rand() + i;
      shortest = length < shortest ? length : shortest;
      enter(std::rand());
      end();
      flush();
    });
  enter(std::rand());
  pool.submit([] {}).get();
  timing = count > 1;
}
