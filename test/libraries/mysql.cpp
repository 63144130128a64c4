// The connection pools of MySQL++ and Boost.MySQL.
// RUN: %check_pooltidy %s -- -I%S/Inputs -DMYSQLPP_MYSQL_HEADERS_BURIED

#include <boost-mysql.h>
#include <mysql++/cpool.h>
#include <mysql++/scopedconnection.h>
#include <semaphore>
#include <on-threads.h>

struct Unbounded : mysqlpp::ConnectionPool {
  mysqlpp::Connection *create() override;
  void destroy(mysqlpp::Connection *) override;
  unsigned max_idle_time() override { return 3; }
};

struct Bounded : Unbounded {
  mysqlpp::Connection *grab() override {
    slots.acquire();
    return ConnectionPool::grab();
  }
  void release(const mysqlpp::Connection *connection) override {
    ConnectionPool::release(connection);
    slots.release();
  }
  std::counting_semaphore<> slots{2};
};

void opensAnother() {
  Unbounded pool;
  onThreads(8, [&] { mysqlpp::ScopedConnection first(pool), second(pool); });
}

void limitedByASubclass() {
  Bounded pool;
  onThreads(2, [&] {
    mysqlpp::ScopedConnection first(pool);
    mysqlpp::ScopedConnection second(pool);
    // CHECK: :[[@LINE-1]]:{{.*}} warning: 'pool' {{.*}} [pool-undersized-connections]
  });
}

using boost::asio::use_future;

void futuresNest(boost::asio::io_context &context) {
  boost::mysql::pool_params parameters;
  parameters.max_size = 2;
  boost::mysql::connection_pool pool(context, std::move(parameters));
  onThreads(2, [&] {
    auto first = pool.async_get_connection(use_future).get();
    auto second = pool.async_get_connection(use_future).get();
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}'pool{{.*}} [pool-undersized-connections]
  });
}

void returnedEarly(boost::asio::io_context &context) {
  boost::mysql::connection_pool pool(context, {.max_size = 1});
  auto first = pool.async_get_connection(use_future).get();
  first.return_without_reset();
  auto second = pool.async_get_connection(use_future).get();
}
