// Any exclusive lock lets one task at a time take connections. A reader's does not.
// RUN: %check_pooltidy %s

#include "../checks/Inputs/connections.h"
#include "../checks/Inputs/pool.h"
#include <pthread.h>
#include <shared_mutex>
#include <threads.h>

using namespace std::chrono_literals;

static void secondOfAScopedLock() {
  Connections connections(2);
  std::mutex gate;
  Pool pool(4);
  for (int order = 0; order < 8; ++order)
    pool.post([&] {
      std::mutex own;
      std::scoped_lock lock(own, gate);
      connections.take();
      connections.take();
      connections.give_back(2);
    });
}

static void lockedTogether() {
  Connections connections(2);
  std::mutex from, to;
  Pool pool(4);
  for (int order = 0; order < 8; ++order)
    pool.post([&] {
      std::unique_lock first(from, std::defer_lock), second(to, std::defer_lock);
      std::lock(first, second);
      connections.take();
      connections.take();
      connections.give_back(2);
    });
}

static void adopted() {
  Connections connections(2);
  std::mutex from, to;
  Pool pool(4);
  for (int order = 0; order < 8; ++order)
    pool.post([&] {
      std::lock(from, to);
      std::scoped_lock lock(std::adopt_lock, from, to);
      connections.take();
      connections.take();
      connections.give_back(2);
    });
}

static void timed() {
  Connections connections(2);
  std::recursive_timed_mutex gate;
  Pool pool(4);
  for (int order = 0; order < 8; ++order)
    pool.post([&] {
      std::unique_lock lock(gate, 1s);
      if (!lock)
        return;
      connections.take();
      connections.take();
      connections.give_back(2);
    });
}

static void writer() {
  Connections connections(2);
  std::shared_mutex gate;
  Pool pool(4);
  for (int order = 0; order < 8; ++order)
    pool.post([&] {
      std::unique_lock lock(gate);
      connections.take();
      connections.take();
      connections.give_back(2);
    });
}

static void aReaderIsNoGate() {
  Connections connections(2);
  std::shared_mutex gate;
  Pool pool(4);
  for (int order = 0; order < 8; ++order)
    pool.post([&] {
      std::shared_lock lock(gate);
      connections.take();
      connections.take();
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} [pool-undersized-connections]
      connections.give_back(2);
    });
}

static void anUnlockedGuardIsNoGate() {
  Connections connections(2);
  std::mutex gate;
  Pool pool(4);
  for (int order = 0; order < 8; ++order)
    pool.post([&] {
      std::unique_lock lock(gate);
      lock.release()->unlock();
      connections.take();
      connections.take();
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} [pool-undersized-connections]
      connections.give_back(2);
    });
}

static void posixWriter() {
  Connections connections(2);
  pthread_rwlock_t gate = PTHREAD_RWLOCK_INITIALIZER;
  Pool pool(4);
  for (int order = 0; order < 8; ++order)
    pool.post([&] {
      pthread_rwlock_wrlock(&gate);
      connections.take();
      connections.take();
      connections.give_back(2);
      pthread_rwlock_unlock(&gate);
    });
}

static void aPastWriterIsNoGate() {
  Connections connections(2);
  pthread_rwlock_t gate = PTHREAD_RWLOCK_INITIALIZER;
  Pool pool(4);
  for (int order = 0; order < 8; ++order)
    pool.post([&] {
      pthread_rwlock_wrlock(&gate);
      pthread_rwlock_unlock(&gate);
      pthread_rwlock_rdlock(&gate);
      connections.take();
      connections.take();
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} [pool-undersized-connections]
      connections.give_back(2);
      pthread_rwlock_unlock(&gate);
    });
}

static void c11Mutex() {
  Connections connections(2);
  mtx_t gate;
  mtx_init(&gate, mtx_plain);
  Pool pool(4);
  for (int order = 0; order < 8; ++order)
    pool.post([&] {
      if (mtx_trylock(&gate) != thrd_success)
        return;
      connections.take();
      connections.take();
      connections.give_back(2);
      mtx_unlock(&gate);
    });
}

int main() {
  secondOfAScopedLock();
  lockedTogether();
  adopted();
  timed();
  writer();
  aReaderIsNoGate();
  anUnlockedGuardIsNoGate();
  posixWriter();
  aPastWriterIsNoGate();
  c11Mutex();
}
