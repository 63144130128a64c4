// Connections that are taken and returned with no guard.
// RUN: %check_pooltidy %s
// RUN: %finishes %s
#include "../checks/Inputs/pool.h"
#include "../checks/Inputs/scenarios.h"
#include "Inputs/handles.h"
#include <stdexcept>

static bool query(std::FILE *handle) { return std::fputc('q', handle) != EOF; }

static bool insert(Handles &db) {
  std::FILE *handle = db.take();
  if (!handle)
    return false;
  const bool is_stored = query(handle);
  db.give(handle);
  return is_stored;
}

static void one_after_another() {
  Handles db(2);
  Pool pool(4);
  for (int request = 0; request < 20; ++request)
    pool.post([&] { insert(db) && insert(db) && insert(db); });
}

static void nested_within_capacity() {
  Handles db(5);
  Pool pool(4);
  for (int request = 0; request < 20; ++request)
    pool.post([&] {
      std::FILE *outer = db.take();
      insert(db);
      db.give(outer);
    });
}

static bool log_in(Handles &db, int user) {
  std::FILE *handle = db.take();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: connection taken from 'db' is not returned on every path [pool-leaked-connections]
  query(handle);
  if (at_run_time(user) == 7)
    return false;
  return true;
}

static void one_route_never_returns_it() {
  Handles db(2);
  Pool pool(1);
  pool.post([&] { insert(db); });
  for (int request = 0; request < 20; ++request)
    pool.post([&, request] {
      at_run_time(request) % 2 ? log_in(db, request) : insert(db);
    });
}

static void execute(int statement) {
  for (int part = 0; part < 3; ++part)
    if (at_run_time(statement) % 2)
      throw std::runtime_error("bad statement");
}

static bool update(Handles &db, int statement) {
  try {
    std::FILE *handle = db.take();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: connection taken from 'db' is not returned on every path [pool-leaked-connections]
    execute(statement);
    db.give(handle);
    return true;
  } catch (const std::exception &) {
    return false;
  }
}

static void handler_keeps_it() {
  Handles db(2);
  Pool pool(1);
  for (int request = 0; request < 20; ++request)
    pool.post([&, request] { update(db, request); });
}

static Handles &shared() {
  static Handles *made = nullptr;
  static std::once_flag once;
  std::call_once(once, [] { made = new Handles(2); });
  return *made;
}

static void look_up(int key) {
  std::FILE *handle = shared().take();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: connection taken from {{.*}} is not returned on every path [pool-leaked-connections]
  if (at_run_time(key) % 2)
    return;
  shared().give(handle);
}

/// Each request starts the next, as an asynchronous accept does, and the first
/// makes the pool of connections.
static void accept(Pool &pool, std::promise<void> &closed, int request) {
  pool.post([&, request] {
    look_up(request);
    if (at_run_time(request) < 20)
      accept(pool, closed, request + 1);
    else
      closed.set_value();
  });
}

static void chain_of_requests() {
  Pool pool(1);
  std::promise<void> closed;
  accept(pool, closed, 0);
  closed.get_future().wait();
}

int main() {
  FINISHES(one_after_another);
  FINISHES(nested_within_capacity);
  HANGS(one_route_never_returns_it);
  HANGS(handler_keeps_it);
  HANGS(chain_of_requests);
  return verdict();
}
