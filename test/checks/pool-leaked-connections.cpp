// RUN: %check_pooltidy %s
// RUN: %finishes %s

#include "Inputs/connections.h"
#include "Inputs/pool.h"
#include "Inputs/scenarios.h"
#include <optional>
#include <semaphore>
#include <stdexcept>

using namespace std::chrono_literals;

/// Runs the job for eight requests, on two threads.
template <class Job> void serve(Job job) {
  Pool pool(2);
  for (int request = 0; request < 8; ++request)
    pool.post([=] { job(at_run_time(request)); });
}

bool is_malformed(int request) { return request % 2 == 0; }

void validate(int request) {
  if (is_malformed(request))
    throw std::invalid_argument("request");
}

void early_return() {
  Connections db(2);
  serve([&](int request) {
    db.take();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: connection taken from 'db' is not returned on every path [pool-leaked-connections]
    if (request < 4)
      // CHECK: :[[@LINE-1]]:{{.*}} note: one way from this test ends the task without returning it
      return;
    db.give_back();
  });
}

void returned_before_each_return() {
  Connections db(2);
  serve([&](int request) {
    db.take();
    if (is_malformed(request)) {
      db.give_back();
      return;
    }
    db.give_back();
  });
}

void early_return_before_it_takes() {
  Connections db(2);
  serve([&](int request) {
    if (is_malformed(request))
      return;
    db.take();
    db.give_back();
  });
}

void taken_and_returned_under_one_condition() {
  Connections db(2);
  serve([&](int request) {
    const bool cached = is_malformed(request);
    if (!cached)
      db.take();
    at_run_time(request);
    if (!cached)
      db.give_back();
  });
}

void one_case_of_a_switch() {
  Connections db(2);
  serve([&](int request) {
    db.take();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: connection taken from 'db' is not returned on every path [pool-leaked-connections]
    switch (request % 3) {
    case 0:
      return;
    case 1:
      at_run_time(request);
      break;
    }
    db.give_back();
  });
}

void exception_skips_the_return() {
  Connections db(2);
  serve([&](int request) {
    try {
      db.take();
      // CHECK: :[[@LINE-1]]:{{.*}} warning: connection taken from 'db' is not returned on every path [pool-leaked-connections]
      validate(request);
      db.give_back();
    } catch (const std::exception &) {
    }
  });
}

void handler_returns_it() {
  Connections db(2);
  serve([&](int request) {
    db.take();
    try {
      validate(request);
    } catch (const std::exception &) {
      db.give_back();
      return;
    }
    db.give_back();
  });
}

void lease_covers_every_exit() {
  Connections db(2);
  serve([&](int request) {
    try {
      Lease lease(db);
      if (request == 3)
        return;
      validate(request);
    } catch (const std::exception &) {
    }
  });
}

void optional_lease() {
  Connections db(2);
  serve([&](int request) {
    std::optional<Lease> lease;
    if (request > 1)
      lease.emplace(db);
    if (is_malformed(request))
      return;
    lease.reset();
  });
}

template <class Action> struct OnExit {
  explicit OnExit(Action action) : action(action) {}
  ~OnExit() {
    if (armed)
      action();
  }
  Action action;
  bool armed = true;
};

void scope_guard() {
  Connections db(2);
  serve([&](int request) {
    db.take();
    OnExit guard([&] { db.give_back(); });
    if (is_malformed(request))
      return;
    guard.armed = false;
    db.give_back();
  });
}

void scope_guard_comes_too_late() {
  Connections db(2);
  serve([&](int request) {
    db.take();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: connection taken from 'db' is not returned on every path [pool-leaked-connections]
    if (is_malformed(request))
      return;
    OnExit guard([&] { db.give_back(); });
  });
}

void semaphore_kept_on_failure() {
  std::counting_semaphore<> uploads(3);
  serve([&](int request) {
    uploads.acquire();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: connection taken from 'uploads' is not returned on every path [pool-leaked-connections]
    if (!is_malformed(request))
      uploads.release();
  });
}

void semaphore_counts_items() {
  std::counting_semaphore<> items(0);
  std::jthread producer([&] {
    for (int i = 0; i < 8; ++i)
      items.release();
  });
  serve([&](int) { items.acquire(); });
}

void ends_the_process_instead() {
  Connections db(2);
  serve([&](int request) {
    db.take();
    if (request < 0)
      std::abort();
    db.give_back();
  });
}

void retried_with_a_new_connection() {
  Connections db(2);
  serve([&](int request) {
    for (int attempt = 0; attempt < 3; ++attempt) {
      db.take();
      const bool done = at_run_time(request + attempt) % 2;
      db.give_back();
      if (done)
        break;
    }
  });
}

void flag_says_whether_it_is_held() {
  Connections db(2);
  serve([&](int request) {
    db.take();
    bool held = true;
    if (request % 2) {
      db.give_back();
      held = false;
    }
    if (held)
      db.give_back();
  });
}

void timed_take_fails() {
  std::counting_semaphore<> slots(2);
  serve([&](int) {
    if (!slots.try_acquire_for(10ms))
      return;
    slots.release();
  });
  serve([&](int) {
    slots.acquire();
    slots.release();
  });
}

void handler_returns_it_and_rethrows() {
  Connections db(2);
  serve([&](int request) {
    try {
      db.take();
      try {
        if (request % 2)
          throw request;
      } catch (...) {
        db.give_back();
        throw;
      }
      db.give_back();
    } catch (int) {
    }
  });
}

void cleanup_label() {
  Connections db(2);
  serve([&](int request) {
    db.take();
    if (request % 2)
      goto done;
    at_run_time(request);
  done:
    db.give_back();
  });
}

void callee_returns_it_on_failure() {
  Connections db(2);
  const auto begin = [&](int request) {
    if (request % 2 == 0)
      return true;
    db.give_back();
    return false;
  };
  serve([&](int request) {
    db.take();
    if (begin(request))
      db.give_back();
  });
}

void submitter_takes_and_task_returns() {
  std::counting_semaphore<> in_flight(2);
  Pool pool(2);
  for (int i = 0; i < 8; ++i) {
    in_flight.acquire();
    pool.post([&] { in_flight.release(); });
  }
}

void returned_by_a_thread_of_its_own() {
  Connections db(2);
  serve([&](int request) {
    db.take();
    if (request % 2)
      std::thread([&] { db.give_back(); }).join();
    else
      db.give_back();
  });
}

void runs_only_once() {
  Connections db(2);
  Pool pool(2);
  pool.post([&] {
    db.take();
    if (is_malformed(at_run_time(0)))
      return;
    db.give_back();
  });
}

void one_kind_of_task_never_returns_it() {
  Connections db(2);
  Pool pool(2);
  for (int i = 0; i < 4; ++i) {
    pool.post([&] { Lease lease(db); });
    pool.post([&] { db.take(); });
    // CHECK: :[[@LINE-1]]:{{.*}} warning: connection taken from 'db' is never returned [pool-leaked-connections]
  }
}

void returned_by_the_next_stage() {
  Connections db(2);
  Pool replies(1);
  serve([&](int request) {
    db.take();
    if (is_malformed(request))
      db.give_back();
    else
      replies.post([&] { db.give_back(); });
  });
}

void lease_shared_with_the_next_stage() {
  Connections db(2);
  Pool replies(1);
  serve([&](int request) {
    auto lease = std::make_shared<Lease>(db);
    if (!is_malformed(request))
      replies.post([lease] {});
  });
}

struct Session {
  bool broken = false;
};

class Sessions {
public:
  explicit Sessions(int capacity) {
    for (int i = 0; i < capacity; ++i)
      idle_.push_back(new Session);
  }

  Session *borrow() {
    std::unique_lock lock(mutex_);
    returned_.wait(lock, [&] { return !idle_.empty(); });
    Session *session = idle_.back();
    idle_.pop_back();
    return session;
  }

  void restore(Session *session) {
    std::lock_guard lock(mutex_);
    idle_.push_back(session);
    returned_.notify_one();
  }

private:
  std::mutex mutex_;
  std::condition_variable returned_;
  std::vector<Session *> idle_;
};

void free_list_loses_one() {
  Sessions sessions(2);
  serve([&](int request) {
    Session *session = sessions.borrow();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: connection taken from 'sessions' is not returned on every path [pool-leaked-connections]
    if (is_malformed(request))
      return;
    sessions.restore(session);
  });
}

void broken_one_is_replaced() {
  Sessions sessions(2);
  serve([&](int request) {
    Session *session = sessions.borrow();
    if (is_malformed(request)) {
      delete session;
      return sessions.restore(new Session);
    }
    sessions.restore(session);
  });
}

void returned_by_a_deleter() {
  Sessions sessions(2);
  serve([&](int request) {
    std::shared_ptr<Session> session(
        sessions.borrow(), [&](Session *done) { sessions.restore(done); });
    if (is_malformed(request))
      return;
    session->broken = false;
  });
}

void stored_for_a_later_request() {
  Sessions sessions(2);
  std::atomic<Session *> transaction = nullptr;
  serve([&](int request) {
    Session *session = sessions.borrow();
    if (request == 0)
      transaction = session;
    else
      sessions.restore(session);
  });
  sessions.restore(transaction);
}

int main() {
  HANGS(early_return);
  FINISHES(returned_before_each_return);
  FINISHES(early_return_before_it_takes);
  FINISHES(taken_and_returned_under_one_condition);
  HANGS(one_case_of_a_switch);
  HANGS(exception_skips_the_return);
  FINISHES(handler_returns_it);
  FINISHES(lease_covers_every_exit);
  FINISHES(optional_lease);
  FINISHES(scope_guard);
  HANGS(scope_guard_comes_too_late);
  HANGS(semaphore_kept_on_failure);
  FINISHES(semaphore_counts_items);
  FINISHES(ends_the_process_instead);
  FINISHES(retried_with_a_new_connection);
  FINISHES(flag_says_whether_it_is_held);
  FINISHES(timed_take_fails);
  FINISHES(handler_returns_it_and_rethrows);
  FINISHES(cleanup_label);
  FINISHES(callee_returns_it_on_failure);
  FINISHES(submitter_takes_and_task_returns);
  FINISHES(returned_by_a_thread_of_its_own);
  FINISHES(runs_only_once);
  HANGS(one_kind_of_task_never_returns_it);
  FINISHES(returned_by_the_next_stage);
  FINISHES(lease_shared_with_the_next_stage);
  HANGS(free_list_loses_one);
  FINISHES(broken_one_is_replaced);
  FINISHES(returned_by_a_deleter);
  FINISHES(stored_for_a_later_request);
  return verdict();
}
