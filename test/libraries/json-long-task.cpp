// A size that is looked up in JSON can be as low as its loader allows.
// RUN: %check_pooltidy %s --whole-program

#include "../checks/Inputs/pool.h"
#include <atomic>
#include <nlohmann/json.hpp>

static nlohmann::json settings;
static std::atomic<bool> stop;
void relay();
void answer();
void serve();

static void anySize() {
  Pool pool(settings.value("threads", 4));
  pool.post([] {
    while (!stop)
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} 'pool', whose size is a setting [pool-long-task]
      relay();
  });
  pool.post(answer);
  serve();
  stop = true;
}

static void oneMore() {
  Pool pool(settings.value("threads", 4) + 1);
  pool.post([] {
    while (!stop)
      relay();
  });
  pool.post(answer);
  serve();
  stop = true;
}

static void raised() {
  Pool pool(std::max(2, settings.value("threads", 4)));
  pool.post([] {
    while (!stop)
      relay();
  });
  pool.post(answer);
  serve();
  stop = true;
}

static void refused() {
  const int threads = settings.value("threads", 4);
  if (threads < 2)
    throw std::invalid_argument("too few threads");
  Pool pool(threads);
  pool.post([] {
    while (!stop)
      relay();
  });
  pool.post(answer);
  serve();
  stop = true;
}

static void oneMoreThanTheLoops() {
  const int relays = settings.value("relays", 2);
  Pool pool(relays + 1);
  for (int i = 0; i < relays; ++i)
    pool.post([] {
      while (!stop)
        relay();
    });
  pool.post(answer);
  serve();
  stop = true;
}

int main() {
  anySize();
  oneMore();
  raised();
  refused();
  oneMoreThanTheLoops();
}
