// RUN: %check_pooltidy %s
// RUN: %finishes %s

#include "Inputs/coroutines.h"
#include "Inputs/pool.h"
#include "Inputs/scenarios.h"
#include <coroutine>
#include <pooltidy/annotations.h>

/// Sets a variable for a scope.
class Scoped {
public:
  Scoped(int &variable, int value)
      : variable_(variable), before_(std::exchange(variable, value)) {}
  ~Scoped() { variable_ = before_; }

private:
  int &variable_;
  int before_;
};

void coroutines_take_turns_on_one_thread() {
  static thread_local int user = 0;
  asio::thread_pool pool(1);
  run_each(pool, 2, [&](int id) -> Coroutine {
    user = id;
    co_await asio::post(pool, asio::use_awaitable);
    // CHECK: :[[@LINE-1]]:{{.*}} warning: coroutine suspends here, and counts on thread-local 'user' afterwards [pool-thread-local-across-await]
    // CHECK-NEXT: :[[@LINE-3]]:{{.*}} note: 'user' is set here
    // CHECK-NEXT: :[[@LINE+1]]:{{.*}} note: 'user' is read here
    require(user == id);
  });
}

void alone_on_one_thread() {
  static thread_local int user = 0;
  asio::thread_pool pool(1);
  run_each(pool, 1, [&](int id) -> Coroutine {
    user = id;
    co_await asio::post(pool, asio::use_awaitable);
    require(user == id);
  });
}

void set_again_after_resuming() {
  static thread_local int user = 0;
  asio::thread_pool pool(2);
  run_each(pool, 4, [&](int id) -> Coroutine {
    user = id;
    require(user == id);
    co_await asio::post(pool, asio::use_awaitable);
    user = id;
    require(user == id);
  });
}

void copied_to_a_local() {
  static thread_local int user = 0;
  asio::thread_pool pool(2);
  run_each(pool, 4, [&](int id) -> Coroutine {
    user = id;
    const int mine = user;
    co_await asio::post(pool, asio::use_awaitable);
    require(mine == id);
  });
}

void saved_and_installed_around_the_suspension() {
  static thread_local int user = 0;
  asio::thread_pool pool(2);
  const auto yield = [&]() -> Coroutine {
    const int saved = user;
    co_await asio::post(pool, asio::use_awaitable);
    user = saved;
  };
  run_each(pool, 4, [&](int id) -> Coroutine {
    user = id;
    co_await yield();
    require(user == id);
  });
}

void guard_spans_the_suspension() {
  static thread_local int trace = 0;
  asio::thread_pool pool(1);
  run_each(pool, 2, [&](int id) -> Coroutine {
    Scoped span(trace, id);
    co_await asio::post(pool, asio::use_awaitable);
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} 'trace' afterwards [pool-thread-local-across-await]
    require(trace == id);
  });
}

void guard_on_each_side() {
  static thread_local int trace = 0;
  asio::thread_pool pool(2);
  run_each(pool, 4, [&](int id) -> Coroutine {
    {
      Scoped span(trace, id);
      require(trace == id);
    }
    co_await asio::post(pool, asio::use_awaitable);
    Scoped span(trace, id);
    require(trace == id);
  });
}

void suspends_in_a_callee() {
  static thread_local int tenant = 0;
  asio::thread_pool pool(1);
  const auto fetch = [&]() -> Coroutine { co_await asio::post(pool, asio::use_awaitable); };
  const auto current = [] { return tenant; };
  run_each(pool, 2, [&](int id) -> Coroutine {
    tenant = id;
    co_await fetch();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} 'tenant' afterwards [pool-thread-local-across-await]
    require(current() == id);
  });
}

void callee_never_suspends() {
  static thread_local int tenant = 0;
  asio::thread_pool pool(2);
  const auto cached = []() -> Coroutine { co_return; };
  run_each(pool, 4, [&](int id) -> Coroutine {
    tenant = id;
    co_await cached();
    co_await asio::this_coro::executor;
    require(tenant == id);
  });
}

void set_in_each_round() {
  static thread_local int job = 0;
  asio::thread_pool pool(2);
  run_each(pool, 4, [&](int id) -> Coroutine {
    for (int chunk = 0; chunk < at_run_time(3); ++chunk) {
      job = id;
      require(job == id);
      co_await asio::post(pool, asio::use_awaitable);
    }
  });
}

thread_local std::string reply;

void scratch_buffer_filled_before_suspending() {
  asio::thread_pool pool(1);
  run_each(pool, 2, [&](int id) -> Coroutine {
    reply = std::to_string(id);
    co_await asio::post(pool, asio::use_awaitable);
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} 'reply' afterwards [pool-thread-local-across-await]
    require(reply == std::to_string(id));
  });
}

void state_of_the_thread() {
  static thread_local int steps = 0;
  POOLTIDY_PER_THREAD static thread_local int last_served = 0;
  asio::thread_pool pool(2);
  run_each(pool, 4, [&](int id) -> Coroutine {
    ++steps;
    last_served = id;
    co_await asio::post(pool, asio::use_awaitable);
    ++steps;
    require(last_served >= 0);
  });
}

/// A home-made coroutine that starts at once, and that nobody awaits.
struct Detached {
  struct promise_type {
    Detached get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::terminate(); }
  };
};

struct MoveTo : std::suspend_always {
  explicit MoveTo(Pool &pool) : pool(pool) {}
  void await_suspend(std::coroutine_handle<> rest) {
    pool.post([rest] { rest.resume(); });
  }
  Pool &pool;
};

void home_made_awaiter_moves_to_a_pool() {
  static thread_local int user = 0;
  const auto serve = [](Pool &pool, int id) -> Detached {
    user = id;
    co_await MoveTo(pool);
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} 'user' afterwards [pool-thread-local-across-await]
    require(user == id);
  };
  Pool pool(1);
  serve(pool, at_run_time(7));
}

void guard_restores_on_another_thread() {
  static thread_local int trace = 0;
  const auto serve = [](Pool &pool, int id) -> Detached {
    Scoped span(trace, id);
    co_await MoveTo(pool);
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} 'trace' afterwards [pool-thread-local-across-await]
    // CHECK: note: 'trace' is restored here
  };
  Pool pool(1);
  serve(pool, at_run_time(7));
  require(trace == 0);
}

void awaiter_carries_it() {
  static thread_local int user = 0;
  struct Carrying : MoveTo {
    using MoveTo::MoveTo;
    void await_resume() { user = saved; }
    int saved = user;
  };
  const auto serve = [](Pool &pool, int id) -> Detached {
    user = id;
    co_await Carrying(pool);
    require(user == id);
  };
  Pool pool(2);
  for (int id = 1; id <= 4; ++id)
    serve(pool, at_run_time(id));
}

void posted_job_installs_it() {
  static thread_local int user = 0;
  struct Installing : MoveTo {
    using MoveTo::MoveTo;
    void await_suspend(std::coroutine_handle<> rest) {
      pool.post([rest, saved = user] {
        Scoped installed(user, saved);
        rest.resume();
      });
    }
  };
  const auto serve = [](Pool &pool, int id) -> Detached {
    user = id;
    co_await Installing(pool);
    require(user == id);
  };
  Pool pool(2);
  for (int id = 1; id <= 4; ++id)
    serve(pool, at_run_time(id));
}

void awaiter_is_always_ready() {
  static thread_local int user = 0;
  const auto serve = [](int id) -> Detached {
    user = id;
    co_await std::suspend_never();
    require(user == id);
  };
  Pool pool(2);
  for (int id = 1; id <= 4; ++id)
    pool.post([=] { serve(at_run_time(id)); });
}

int main() {
  GOES_WRONG(coroutines_take_turns_on_one_thread);
  FINISHES(alone_on_one_thread);
  FINISHES(set_again_after_resuming);
  FINISHES(copied_to_a_local);
  FINISHES(saved_and_installed_around_the_suspension);
  GOES_WRONG(guard_spans_the_suspension);
  FINISHES(guard_on_each_side);
  GOES_WRONG(suspends_in_a_callee);
  FINISHES(callee_never_suspends);
  FINISHES(set_in_each_round);
  GOES_WRONG(scratch_buffer_filled_before_suspending);
  FINISHES(state_of_the_thread);
  GOES_WRONG(home_made_awaiter_moves_to_a_pool);
  GOES_WRONG(guard_restores_on_another_thread);
  FINISHES(awaiter_carries_it);
  FINISHES(posted_job_installs_it);
  FINISHES(awaiter_is_always_ready);
  return verdict();
}
