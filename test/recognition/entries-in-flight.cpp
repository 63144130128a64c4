// Tasks share a cache whose entries are filled by whoever claims them, and keep
// figures for each thread that the main thread gathers too.
// RUN: %check_pooltidy %s
// RUN: %finishes %s
#include "../checks/Inputs/pool.h"
#include <cstdio>
#include <cstdlib>

struct Entry {
  enum { Filling, Free, Ready } state = Free;
  int users = 0;
};

static std::mutex mutex;
static std::condition_variable changed;
static std::vector<Entry *> entries;
static thread_local int widest;

static void measure(int width) { widest = std::max(widest, width); }

static void fetch(int key) {
  std::unique_lock lock(mutex);
  Entry *entry = entries[key % entries.size()];
  ++entry->users;
  while (entry->state == Entry::Filling)
    changed.wait(lock);
  entry->state = Entry::Filling;
  lock.unlock();
  std::printf("%d\n", key);
  lock.lock();
  if (--entry->users == 0)
    entry->state = Entry::Ready;
  else
    entry->state = Entry::Free;
  changed.notify_all();
}

int main(int count, char **) {
  entries.push_back(new Entry);
  entries.push_back(new Entry);
  Pool pool(2);
  measure(std::rand());
  for (int i = 0; i < 8 * count; ++i)
    pool.post([] {
      measure(std::rand());
      fetch(std::rand());
      fetch(std::rand());
    });
  pool.post([] { std::printf("%d\n", widest); });
}
