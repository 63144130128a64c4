// pool-undersized-connections counts the coroutines that hold a connection, not
// the threads that run them.
// RUN: %check_pooltidy %s
// RUN: %finishes %s

#include "Inputs/connections.h"
#include "Inputs/coroutines.h"
#include "Inputs/scenarios.h"

void held_over_a_suspension() {
  Connections db(2);
  asio::thread_pool pool(1);
  run_each(pool, 3, [&](int) -> Coroutine {
    Lease lease(db);
    // CHECK: :[[@LINE-1]]:{{.*}} warning: 'db' has 2 connections, but 3 coroutines can each hold one while suspended [pool-undersized-connections]
    // CHECK: :[[@LINE+1]]:{{.*}} note: it suspends here, and keeps the connection
    co_await asio::post(pool, asio::use_awaitable);
  });
}

void one_for_each_coroutine() {
  Connections db(3);
  asio::thread_pool pool(1);
  run_each(pool, 3, [&](int) -> Coroutine {
    Lease lease(db);
    co_await asio::post(pool, asio::use_awaitable);
  });
}

void a_thread_is_left_to_resume_the_holders() {
  Connections db(2);
  asio::thread_pool pool(2);
  run_each(pool, 3, [&](int) -> Coroutine {
    Lease lease(db);
    co_await asio::post(pool, asio::use_awaitable);
  });
}

void returned_before_suspending() {
  Connections db(1);
  asio::thread_pool pool(1);
  run_each(pool, 8, [&](int) -> Coroutine {
    db.take();
    db.give_back();
    co_await asio::post(pool, asio::use_awaitable);
    Lease lease(db);
  });
}

void awaited_without_blocking() {
  Connections db(1);
  asio::thread_pool pool(1);
  run_each(pool, 8, [&](int) -> Coroutine {
    while (!db.try_take())
      co_await asio::post(pool, asio::use_awaitable);
    co_await asio::post(pool, asio::use_awaitable);
    db.give_back();
  });
}

void nested_with_enough_for_the_threads_only() {
  Connections db(2);
  asio::thread_pool pool(1);
  run_each(pool, 2, [&](int) -> Coroutine {
    Lease order(db);
    co_await asio::post(pool, asio::use_awaitable);
    Lease audit(db);
    // CHECK: :[[@LINE-1]]:{{.*}} warning: 'db' has 2 connections, but 2 coroutines holding 2 each need 3 [pool-undersized-connections]
  });
}

void nested_between_suspensions() {
  Connections db(2);
  asio::thread_pool pool(1);
  run_each(pool, 8, [&](int) -> Coroutine {
    co_await asio::post(pool, asio::use_awaitable);
    Lease order(db);
    Lease audit(db);
  });
}

int main() {
  HANGS(held_over_a_suspension);
  FINISHES(one_for_each_coroutine);
  FINISHES(a_thread_is_left_to_resume_the_holders);
  FINISHES(returned_before_suspending);
  FINISHES(awaited_without_blocking);
  HANGS(nested_with_enough_for_the_threads_only);
  FINISHES(nested_between_suspensions);
  return verdict();
}
