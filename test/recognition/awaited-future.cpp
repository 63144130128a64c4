// An awaiter may fetch its result from a future, since it has suspended until
// that is ready. A plain call of the same function does block.
// RUN: %check_pooltidy %s
// RUN: %finishes %s

#include "../checks/Inputs/connections.h"
#include "../checks/Inputs/pool.h"
#include "../checks/Inputs/scenarios.h"
#include <atomic>
#include <coroutine>

struct Task {
  struct Meeting {
    std::coroutine_handle<> awaiting;
    std::atomic<int> absent = 2;
  };

  struct promise_type {
    Task get_return_object() { return {result.get_future(), meeting}; }
    std::suspend_never initial_suspend() { return {}; }
    void return_void() { result.set_value(); }
    void unhandled_exception() { std::terminate(); }
    std::suspend_never final_suspend() noexcept {
      if (--meeting->absent == 0)
        meeting->awaiting.resume();
      return {};
    }

    std::promise<void> result;
    std::shared_ptr<Meeting> meeting = std::make_shared<Meeting>();
  };

  bool await_ready() const { return meeting->absent == 1; }
  bool await_suspend(std::coroutine_handle<> rest) {
    meeting->awaiting = rest;
    return --meeting->absent > 0;
  }
  void await_resume() { result.get(); }

  std::future<void> result;
  std::shared_ptr<Meeting> meeting;
};

struct MoveTo : std::suspend_always {
  explicit MoveTo(Pool &pool) : pool(pool) {}
  void await_suspend(std::coroutine_handle<> rest) const {
    pool.post([rest] { rest.resume(); });
  }
  Pool &pool;
};

Task part(Pool &pool) { co_await MoveTo(pool); }

Task awaits_its_parts(Pool &pool) {
  co_await MoveTo(pool);
  for (int i = 0; i < 2; ++i)
    co_await part(pool);
}

Task blocks_on_its_part(Pool &pool) {
  co_await MoveTo(pool);
  part(pool).result.get();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: task on 'pool' (1 thread) waits for a task queued on the same pool [pool-nested-wait]
}

Task blocks_after_moving_on(Pool &first, Pool &second) {
  co_await MoveTo(first);
  co_await MoveTo(second);
  part(first).result.get();
}

Task keeps_a_lease(Pool &pool, Connections &db) {
  co_await MoveTo(pool);
  Lease lease(db);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'db' has 1 connection, but 8 coroutines can each hold one while suspended [pool-undersized-connections]
  work();
  co_await MoveTo(pool);
}

void awaiting() {
  Pool pool(1);
  awaits_its_parts(pool).await_resume();
}

void blocking() {
  Pool pool(1);
  blocks_on_its_part(pool).await_resume();
}

void blocking_elsewhere() {
  Pool first(1), second(1);
  blocks_after_moving_on(first, second).await_resume();
}

void leasing() {
  Connections db(1);
  Pool pool(1);
  for (int i = 0; i < 8; ++i)
    keeps_a_lease(pool, db);
}

int main() {
  FINISHES(awaiting);
  HANGS(blocking);
  FINISHES(blocking_elsewhere);
  HANGS(leasing);
  return verdict();
}
