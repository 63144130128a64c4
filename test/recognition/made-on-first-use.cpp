// However a shared pool is made on first use, there is one of it.
// RUN: %check_pooltidy %s
// RUN: %finishes %s

#include "../checks/Inputs/connections.h"
#include "../checks/Inputs/pool.h"
#include "../checks/Inputs/scenarios.h"

template <class T> struct Singleton {
  static T &get() {
    static std::once_flag made;
    std::call_once(made, [] { instance = std::make_shared<T>(); });
    return *instance;
  }
  static inline std::shared_ptr<T> instance;
};

struct Database {
  Connections links{1};
};

void main_comes_first_but_late() {
  std::thread reporter([] {
    work();
    Lease outer(Singleton<Database>::get().links);
    Lease inner(Singleton<Database>::get().links);
    // CHECK: :[[@LINE-1]]:{{.*}} warning: '{{.*}}links' has 1 connection, {{.*}} [pool-undersized-connections]
  });
  { Lease check(Singleton<Database>::get().links); }
  reporter.join();
}

Pool *background() {
  static Pool *pool;
  if (!pool)
    pool = new Pool(1);
  return pool;
}

void made_on_some_paths_only() {
  if (at_run_time(0))
    background()->post([] {});
  auto outer = background()->submit([] {
    background()->submit([] {}).get();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
  });
  outer.get();
}

struct Cache {
  bool open() { return at_run_time(1); }
  Connections links{1};
};

Cache *cache() {
  static Cache *shared;
  if (!shared) {
    shared = new Cache;
    if (!shared->open()) {
      delete shared;
      shared = nullptr;
    }
  }
  return shared;
}

void making_it_can_fail() {
  std::thread([] {
    Lease outer(cache()->links);
    Lease inner(cache()->links);
    // CHECK: :[[@LINE-1]]:{{.*}} warning: '{{.*}}links' has 1 connection, {{.*}} [pool-undersized-connections]
  }).join();
}

int main() {
  HANGS(main_comes_first_but_late);
  HANGS(made_on_some_paths_only);
  HANGS(making_it_can_fail);
  return verdict();
}
