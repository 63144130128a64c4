// Leases, with real SQLite connections where it matters.

#include "support.h"

#include <sqlite3.h>

#include <cstdio>
#include <unistd.h>

namespace {

/// Not synchronised and not movable.
class connection {
public:
  explicit connection(const std::string &path) {
    EXPECT_EQ(sqlite3_open_v2(path.c_str(), &handle_,
                              SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE |
                                  SQLITE_OPEN_NOMUTEX,
                              nullptr),
              SQLITE_OK);
    sqlite3_busy_timeout(handle_, 60'000);
    execute("pragma synchronous = off");
  }
  connection(const connection &) = delete;
  ~connection() { sqlite3_close(handle_); }

  /// Returns the last row's first column. ThreadSanitizer sees `result_` race
  /// if two threads ever share a connection.
  int execute(const char *sql) {
    const auto keep = [](void *result, int, char **row, char **) {
      *static_cast<int *>(result) = std::stoi(row[0]);
      return 0;
    };
    result_ = 0;
    EXPECT_EQ(sqlite3_exec(handle_, sql, keep, &result_, nullptr), SQLITE_OK)
        << sqlite3_errmsg(handle_);
    return result_;
  }

private:
  sqlite3 *handle_ = nullptr;
  int result_ = 0;
};

class Sqlite : public testing::Test {
protected:
  Sqlite() { connection(path).execute("create table orders(id)"); }
  ~Sqlite() override { std::remove(path.c_str()); }

  /// Each of `threads` tasks takes a connection, and once all have, a second.
  int starved_of(resource_pool<connection> &db, std::size_t threads) {
    std::atomic<int> starved = 0;
    std::latch all_hold_one(static_cast<std::ptrdiff_t>(threads));
    thread_pool pool(threads);
    for (std::size_t i = 0; i < threads; ++i)
      pool.post([&] {
        starved +=
            contains(starvation_of([&] {
                       const auto outer = db.acquire();
                       all_hold_one.arrive_and_wait();
                       db.acquire()->execute("insert into orders values(1)");
                     }),
                     "resources of the pool at");
      });
    pool.shutdown();
    return starved;
  }

  const std::string path =
      testing::TempDir() + "pooltidy-" + std::to_string(getpid()) + ".db";
  const std::function<connection()> open = [this] { return connection(path); };
};

TEST_F(Sqlite, TheFormulasCapacityIsEnough) {
  resource_pool<connection> db(5, {.threads = 4, .held = 2}, open);
  EXPECT_EQ(starved_of(db, 4), 0);
  EXPECT_EQ(db.acquire()->execute("select count(*) from orders"), 4);
}

TEST_F(Sqlite, OneFewerFailsOneTaskAndTheRestFinish) {
  resource_pool<connection> db(4, open);
  EXPECT_EQ(starved_of(db, 4), 1);
  EXPECT_EQ(db.acquire()->execute("select count(*) from orders"), 3);
  EXPECT_EQ(db.available(), 4u);
}

TEST_F(Sqlite, TakingSeveralAtOnceNeedsOnlyThatMany) {
  resource_pool<connection> db(2, open);
  thread_pool pool(4);
  task_group group(pool);
  for (int i = 0; i < 40; ++i)
    group.run([&] {
      const auto both = db.acquire(2);
      EXPECT_NE(&both[0], &both[1]);
      both[0].execute("insert into orders values(1)");
      EXPECT_GE(both[1].execute("select count(*) from orders"), 1);
    });
  group.wait();
  EXPECT_EQ(db.acquire()->execute("select count(*) from orders"), 40);
}

} // namespace

TEST(ResourcePool, RefusesImpossibleNumbers) {
  using pool = resource_pool<int>;
  try {
    const pool too_small(16, {.threads = 8, .held = 3}, make_resource);
    ADD_FAILURE() << "accepted";
  } catch (const std::invalid_argument &error) {
    EXPECT_STREQ(error.what(),
                 "8 threads holding 3 each need a capacity of 17, not 16");
  }
  EXPECT_THROW(pool(0, make_resource), std::invalid_argument);
  EXPECT_THROW(pool(9, {0, 3}, make_resource), std::invalid_argument);
  pool two(2, make_resource);
  EXPECT_THROW((void)two.acquire(0), std::invalid_argument);
  EXPECT_THROW((void)two.acquire(3), std::invalid_argument);
}

TEST(ResourcePool, ATimedAcquireGivesUpWithNothing) {
  resource_pool<int> pool(2, make_resource);
  auto held = pool.acquire();
  const auto both = pool.try_acquire_for(2ms, 2);
  EXPECT_FALSE(both);
  EXPECT_THROW(*both, std::out_of_range);
  EXPECT_EQ(pool.available(), 1u);
  held.release();
  EXPECT_TRUE(pool.try_acquire_for(0s, 2));
}

TEST(ResourcePool, AHolderPassesARequestThatCannotBeMet) {
  resource_pool<int> pool(2, make_resource);
  thread_pool other(1);
  auto held = pool.acquire();
  auto both = other.submit([&] { return bool(pool.acquire(2)); });
  let_others_sleep();
  EXPECT_TRUE(pool.acquire());
  held.release();
  EXPECT_TRUE(both.get());
}

TEST(ResourcePool, AThreadCannotWaitForItself) {
  resource_pool<int> pool(1, make_resource);
  const auto held = pool.acquire();
  EXPECT_THROW((void)pool.acquire(), starvation_error);
}

TEST(ResourcePool, AWaiterIsNotPassedForLong) {
  std::string order;
  resource_pool<int> db(1, make_resource);
  thread_pool pool(3);
  auto held = db.acquire();
  for (const char name : {'a', 'b', 'c'}) {
    const std::size_t before = pool.activity().blocked;
    pool.post([&, name] {
      const auto mine = db.acquire();
      order += name;
    });
    EXPECT_TRUE(eventually([&] { return pool.activity().blocked > before; }));
  }
  let_others_sleep();
  held.release();
  held = db.acquire();
  EXPECT_TRUE(order.starts_with('a'));
  held.release();
  pool.shutdown();
  EXPECT_EQ(order, "abc");
}

TEST(ResourcePool, MakesResourcesOnDemandAndSurvivesAFailure) {
  int made = 0;
  resource_pool<int> db(
      3, [&] { return ++made == 3 ? throw std::range_error("down") : made; },
      {.on_demand = true});
  EXPECT_EQ(made, 0);
  EXPECT_EQ(*db.acquire(), 1);
  EXPECT_EQ(*db.acquire(), 1);
  EXPECT_THROW((void)db.acquire(3), std::range_error);
  EXPECT_EQ(db.available(), 3u);
  const auto all = db.acquire(3);
  EXPECT_EQ(all[0] + all[1] + all[2], 1 + 2 + 4);
}

TEST(ResourcePool, ReplacesWhatIsDiscardedOrFailsItsCheck) {
  const auto alive = std::make_shared<int>(0);
  using resource = std::shared_ptr<int>;
  int made = 0;
  resource_pool<resource> db(1, [&] { return ++made, alive; },
                             {.check = [](resource &each) {
                               return *each < 0 ? throw 1 : *each == 0;
                             }});
  auto held = db.acquire();
  held.discard();
  EXPECT_FALSE(held);
  EXPECT_EQ(alive.use_count(), 1);
  EXPECT_TRUE(db.acquire() && made == 2);
  *alive = 1;
  EXPECT_TRUE(db.acquire() && made == 3);
  *alive = -1;
  EXPECT_THROW((void)db.acquire(), int);
  EXPECT_EQ(alive.use_count(), 1);
  EXPECT_TRUE(db.acquire() && made == 4);
}

TEST(ResourcePool, ALeaseThatHasMovedAwayIsNotTheTakers) {
  resource_pool<int> db(1, make_resource);
  thread_pool pool(1);
  pool.post([lease = db.acquire()] { let_others_sleep(); });
  const std::jthread other([lease = db.acquire()] { let_others_sleep(); });
  auto handed_back = pool.submit([&] { return db.acquire(); });
  const auto mine = handed_back.get();
  EXPECT_THROW((void)db.acquire(), starvation_error);
}

TEST(ResourcePool, ALeaseInATasksCapturesIsThatTasks) {
  resource_pool<int> db(1, make_resource);
  thread_pool pool(1);
  const auto take = [&] { (void)db.acquire(); };
  EXPECT_THROW(pool.submit([&, lease = db.acquire()] { take(); }).get(),
               starvation_error);

  // No thread goes to sleep to complete this one.
  auto held = db.acquire();
  auto waiter = pool.submit(take);
  EXPECT_TRUE(eventually([&] { return pool.activity().blocked == 1; }));
  pool.post([lease = std::move(held)] {});
  EXPECT_TRUE(eventually([&] { return waiter.ready(); }));
  EXPECT_THROW(waiter.get(), starvation_error);
}
