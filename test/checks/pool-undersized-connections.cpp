// RUN: %check_pooltidy %s
// RUN: %finishes %s

#include "Inputs/connections.h"
#include "Inputs/pool.h"
#include "Inputs/scenarios.h"
#include <pooltidy/annotations.h>
#include <semaphore>

void three_holding_four_of_nine() {
  Connections db(9);
  Pool pool(3);
  for (int i = 0; i < 3; ++i)
    pool.post([&] {
      Lease a(db);
      work();
      Lease b(db);
      work();
      Lease c(db);
      work();
      Lease d(db);
      // CHECK: :[[@LINE-1]]:{{.*}} warning: 'db' has 9 connections, but 3 threads holding 4 each need 10{{.*}} [pool-undersized-connections]
    });
}

void three_holding_four_of_ten() {
  Connections db(10);
  Pool pool(3);
  for (int i = 0; i < 3; ++i)
    pool.post([&] {
      Lease a(db);
      work();
      Lease b(db);
      work();
      Lease c(db);
      work();
      Lease d(db);
    });
}

void eight_holding_three_of_sixteen() {
  Connections db(16);
  Pool pool(8);
  for (int i = 0; i < 8; ++i)
    pool.post([&] {
      Lease a(db);
      work();
      Lease b(db);
      work();
      Lease c(db);
      // CHECK: :[[@LINE-1]]:{{.*}} warning: 'db' has 16 connections, but 8 threads holding 3 each need 17{{.*}} [pool-undersized-connections]
    });
}

void eight_holding_three_of_seventeen() {
  Connections db(17);
  Pool pool(8);
  for (int i = 0; i < 8; ++i)
    pool.post([&] {
      Lease a(db);
      work();
      Lease b(db);
      work();
      Lease c(db);
    });
}

POOLTIDY_DEMAND(3, 4) Connections nine(9);
// CHECK: :[[@LINE-1]]:{{.*}} warning: 'nine' has 9 connections, but 3 threads holding 4 each need 10{{.*}} [pool-undersized-connections]
// CHECK-NEXT: note: make capacity >= 10
POOLTIDY_DEMAND(3, 4) Connections ten(10);
POOLTIDY_DEMAND(8, 3) Connections sixteen(16);
// CHECK: :[[@LINE-1]]:{{.*}} warning: 'sixteen' has 16 connections, but 8 threads holding 3 each need 17{{.*}} [pool-undersized-connections]
POOLTIDY_DEMAND(8, 3) Connections seventeen(17);

void use_the_declared_pools() {
  Lease a(nine), b(ten), c(sixteen), d(seventeen);
}

// The code shows nothing of these pools.
struct Opaque {};
POOLTIDY_CAPACITY(9) POOLTIDY_DEMAND(3, 4) Opaque declared_nine;
// CHECK: :[[@LINE-1]]:{{.*}} warning: 'declared_nine' has 9 connections, but 3 threads holding 4 each need 10{{.*}} [pool-undersized-connections]
POOLTIDY_CAPACITY(10) POOLTIDY_DEMAND(3, 4) Opaque declared_ten;
POOLTIDY_CAPACITY(16) POOLTIDY_DEMAND(8, 3) Opaque declared_sixteen;
// CHECK: :[[@LINE-1]]:{{.*}} warning: 'declared_sixteen' has 16 connections, but 8 threads holding 3 each need 17{{.*}} [pool-undersized-connections]
POOLTIDY_CAPACITY(17) POOLTIDY_DEMAND(8, 3) Opaque declared_seventeen;

void code_exceeds_its_declared_demand() {
  POOLTIDY_DEMAND(2, 1) Connections db(8);
  Pool pool(2);
  for (int i = 0; i < 2; ++i)
    pool.post([&] {
      Lease outer(db);
      Lease inner(db);
      // CHECK: :[[@LINE-1]]:{{.*}} warning: 'db' has 2 threads holding 2 each, more than its declared demand{{.*}} [pool-undersized-connections]
    });
}

void mixed_users_of_three() {
  Connections db(3);
  Pool reports(1), orders(1);
  reports.post([&] {
    Lease a(db);
    Lease b(db);
    work();
    Lease c(db);
    // CHECK: :[[@LINE-1]]:{{.*}} warning: 'db' has 3 connections, {{.*}} need 4{{.*}} [pool-undersized-connections]
  });
  orders.post([&] {
    Lease a(db);
    work();
    Lease b(db);
  });
}

void mixed_users_of_four() {
  Connections db(4);
  Pool reports(1), orders(1);
  reports.post([&] {
    Lease a(db);
    Lease b(db);
    work();
    Lease c(db);
  });
  orders.post([&] {
    Lease a(db);
    work();
    Lease b(db);
  });
}

void semaphore_on_plain_threads() {
  std::counting_semaphore<> slots(2);
  std::vector<std::jthread> threads;
  for (int i = 0; i < 2; ++i)
    threads.emplace_back([&] {
      slots.acquire();
      work();
      slots.acquire();
      // CHECK: :[[@LINE-1]]:{{.*}} warning: 'slots' has 2 connections, but 2 threads holding 2 each need 3{{.*}} [pool-undersized-connections]
      slots.release(2);
    });
}

void unknown_numbers_are_no_defence() {
  const int threads = at_run_time(2);
  Connections db(threads);
  Pool pool(threads);
  for (int i = 0; i < at_run_time(4); ++i)
    pool.post([&] {
      Lease outer(db);
      work();
      Lease inner(db);
      // CHECK: :[[@LINE-1]]:{{.*}} warning: 'db' has {{.*}} need capacity >= {{.*}} + 1{{.*}} [pool-undersized-connections]
    });
}

void capacity_computed_from_the_threads() {
  const int threads = at_run_time(2);
  Connections db(threads + 1);
  Pool pool(threads);
  for (int i = 0; i < at_run_time(4); ++i)
    pool.post([&] {
      Lease outer(db);
      work();
      Lease inner(db);
    });
}

/// Runs the job on four threads at once.
template <class Job> void on_four_threads(Job job) {
  Pool pool(4);
  for (int i = 0; i < 4; ++i)
    pool.post(job);
}

void one_at_a_time() {
  Connections db(2);
  on_four_threads([&] {
    {
      Lease first(db);
      work();
    }
    Lease second(db);
  });
}

void one_from_each_of_two_pools() {
  Connections replica(2), primary(2);
  on_four_threads([&] {
    Lease read(replica);
    work();
    Lease write(primary);
  });
}

void taken_atomically() {
  Connections db(2);
  on_four_threads([&] {
    db.take(2);
    work();
    db.give_back(2);
  });
}

void taken_under_one_mutex() {
  Connections db(2);
  std::mutex taking;
  on_four_threads([&] {
    std::unique_lock lock(taking);
    Lease from(db);
    work();
    Lease to(db);
    lock.unlock();
  });
}

void one_mutex_but_too_few_for_one_thread() {
  Connections db(1);
  std::mutex taking;
  on_four_threads([&] {
    std::lock_guard lock(taking);
    Lease from(db);
    Lease to(db);
    // CHECK: :[[@LINE-1]]:{{.*}} warning: 'db' has 1 connection, {{.*}} 2{{.*}} [pool-undersized-connections]
  });
}

/// Keeps its last connection for a thread that already holds one.
class Reserving {
public:
  void take(bool nested) {
    std::unique_lock lock(mutex_);
    returned_.wait(lock, [&] { return free_ > (nested ? 0 : 1); });
    --free_;
  }

  void give_back() {
    std::lock_guard lock(mutex_);
    ++free_;
    returned_.notify_all();
  }

private:
  std::mutex mutex_;
  std::condition_variable returned_;
  int free_ = 3;
};

void slot_reserved_for_nested_requests() {
  Reserving db;
  on_four_threads([&] {
    db.take(false);
    work();
    db.take(true);
    db.give_back();
    db.give_back();
  });
}

void exhaustion_fails() {
  Connections db(2);
  on_four_threads([&] {
    Lease outer(db);
    work();
    if (db.try_take())
      db.give_back();
  });
}

void threads_computed_from_the_capacity() {
  const int capacity = std::max(2u, std::thread::hardware_concurrency());
  Connections db(capacity);
  Pool pool(capacity / 2);
  for (int i = 0; i < 20; ++i)
    pool.post([&] { Lease a(db), b(db); });
}

void one_from_each_shard() {
  std::vector<std::unique_ptr<Connections>> shards;
  for (int i = 0; i < at_run_time(3); ++i)
    shards.push_back(std::make_unique<Connections>(1));
  Pool pool(2);
  for (int i = 0; i < 4; ++i)
    pool.post([&, i] { Lease from(*shards[i % 2]), to(*shards[2]); });
}

void each_task_has_its_own_mutex() {
  Connections db(2);
  Pool pool(2);
  for (int i = 0; i < 2; ++i)
    pool.post([&, own = std::make_shared<std::mutex>()] {
      std::lock_guard lock(*own);
      Lease a(db);
      work();
      Lease b(db);
      // CHECK: :[[@LINE-1]]:{{.*}} warning: 'db' has 2 connections, but 2 threads holding 2 each need 3{{.*}} [pool-undersized-connections]
    });
}

void retry_takes_one_before_it_frees_the_last() {
  struct GiveBack {
    Connections *to;
    void operator()(Connections *) const { to->give_back(); }
  };
  Connections db(1);
  const auto lease = [&] {
    db.take();
    return std::unique_ptr<Connections, GiveBack>(&db, {&db});
  };
  auto held = lease();
  for (int attempt = 0; attempt < at_run_time(3); ++attempt)
    held = lease();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'db' has 1 connection, but 1 thread holding 2 needs 2{{.*}} [pool-undersized-connections]
}

void opposite_orders() {
  Connections orders(1), stock(1);
  Pool pool(2);
  pool.post([&] {
    Lease first(orders);
    work();
    Lease second(stock);
  });
  pool.post([&] {
    Lease first(stock);
    work();
    Lease second(orders);
    // CHECK: :[[@LINE-1]]:{{.*}} warning: tasks take from 'orders' and 'stock' in opposite orders, and can empty both [pool-undersized-connections]
  });
}

void opposite_orders_on_two_pools_of_threads() {
  std::counting_semaphore<> files(2), sockets(2);
  Pool uploads(2), downloads(2);
  for (int i = 0; i < 2; ++i) {
    uploads.post([&] {
      files.acquire();
      work();
      sockets.acquire();
      sockets.release();
      files.release();
    });
    downloads.post([&] {
      sockets.acquire();
      work();
      files.acquire();
      // CHECK: :[[@LINE-1]]:{{.*}} warning: tasks take from 'files' and 'sockets' in opposite orders{{.*}} [pool-undersized-connections]
      files.release();
      sockets.release();
    });
  }
}

void too_few_threads_to_empty_both() {
  Connections orders(2), stock(2);
  Pool pool(3);
  for (int i = 0; i < 4; ++i) {
    pool.post([&] { Lease first(orders), second(stock); });
    pool.post([&] { Lease first(stock), second(orders); });
  }
}

void opposite_orders_one_at_a_time() {
  Connections orders(1), stock(1);
  Pool pool(2);
  pool.post([&] {
    Lease first(orders);
    work();
    Lease second(stock);
  });
  pool.post([&] {
    {
      Lease first(stock);
      work();
    }
    Lease second(orders);
  });
}

void opposite_order_only_tries() {
  Connections orders(1), stock(1);
  Pool pool(2);
  pool.post([&] {
    Lease first(orders);
    work();
    Lease second(stock);
  });
  pool.post([&] {
    Lease first(stock);
    work();
    if (orders.try_take())
      orders.give_back();
  });
}

void opposite_orders_in_separate_phases() {
  Connections orders(1), stock(1);
  Pool pool(2);
  pool.submit([&] { Lease first(orders), second(stock); }).get();
  pool.submit([&] { Lease first(stock), second(orders); }).get();
}

/// Has no count: its capacity is what was put on the list.
class Sockets {
public:
  explicit Sockets(int capacity) {
    for (int socket = 0; socket < capacity; ++socket)
      idle_.push_back(socket);
  }

  int borrow() {
    std::unique_lock lock(mutex_);
    returned_.wait(lock, [&] { return !idle_.empty(); });
    const int socket = idle_.front();
    idle_.pop_front();
    return socket;
  }

  void restore(int socket) {
    std::lock_guard lock(mutex_);
    idle_.push_back(socket);
    returned_.notify_one();
  }

private:
  std::mutex mutex_;
  std::condition_variable returned_;
  std::deque<int> idle_;
};

void free_list_of_four() {
  Sockets sockets(4);
  on_four_threads([&] {
    const int from = sockets.borrow();
    work();
    const int to = sockets.borrow();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: 'sockets' has 4 connections, but 4 threads holding 2 each need 5 [pool-undersized-connections]
    sockets.restore(to);
    sockets.restore(from);
  });
}

void free_list_of_five() {
  Sockets sockets(5);
  on_four_threads([&] {
    const int from = sockets.borrow();
    work();
    const int to = sockets.borrow();
    sockets.restore(to);
    sockets.restore(from);
  });
}

int main() {
  HANGS(three_holding_four_of_nine);
  FINISHES(three_holding_four_of_ten);
  HANGS(eight_holding_three_of_sixteen);
  FINISHES(eight_holding_three_of_seventeen);
  FINISHES(use_the_declared_pools);
  FINISHES(code_exceeds_its_declared_demand);
  HANGS(mixed_users_of_three);
  FINISHES(mixed_users_of_four);
  HANGS(semaphore_on_plain_threads);
  HANGS(unknown_numbers_are_no_defence);
  FINISHES(capacity_computed_from_the_threads);
  FINISHES(one_at_a_time);
  FINISHES(one_from_each_of_two_pools);
  FINISHES(taken_atomically);
  FINISHES(taken_under_one_mutex);
  HANGS(one_mutex_but_too_few_for_one_thread);
  FINISHES(slot_reserved_for_nested_requests);
  FINISHES(exhaustion_fails);
  FINISHES(threads_computed_from_the_capacity);
  FINISHES(one_from_each_shard);
  HANGS(each_task_has_its_own_mutex);
  HANGS(retry_takes_one_before_it_frees_the_last);
  HANGS(opposite_orders);
  HANGS(opposite_orders_on_two_pools_of_threads);
  FINISHES(too_few_threads_to_empty_both);
  FINISHES(opposite_orders_one_at_a_time);
  FINISHES(opposite_order_only_tries);
  FINISHES(opposite_orders_in_separate_phases);
  HANGS(free_list_of_four);
  FINISHES(free_list_of_five);
  return verdict();
}
