# MySQL++ and Boost.MySQL.
models:
  # MySQL++'s pool has no limit but the one that a subclass puts in grab and release.
  - calls: [mysqlpp::ConnectionPool::grab]
    do: return new()
  - calls: ["mysqlpp::ConnectionPool::{(construct),release,remove,shrink,clear}"]
    do: ""
  - calls: [mysqlpp::ConnectionPool::safe_grab]
    do: return call_method(this, "grab")
  - calls: ["mysqlpp::ScopedConnection::(construct)"]
    do: this.pool = &arg0; this = call_method(arg0, "grab")
  - calls: ["mysqlpp::ScopedConnection::(destroy)"]
    do: call_method(*this.pool, "release", *box(this))
  - calls: ["mysqlpp::ScopedConnection::{operator->,operator T}"]
    do: return this
  - calls: ["mysqlpp::ScopedConnection::operator*"]
    do: return *this

  # Boost.MySQL holds a thread only when the token is use_future.
  - calls: ["boost::mysql::pool_params::(construct)"]
    do: this.max_size = 151
  - calls: ["boost::mysql::connection_pool::(construct)"]
    do: this.count = arg1.max_size; resources(this.count)
  - calls: ["boost::mysql::connection_pool::{async_run,cancel,get_executor}"]
    do: ""
  - calls: [boost::mysql::connection_pool::async_get_connection]
    do: >
      if (!is(arg(argc() - 1), "boost::asio::use_future_t")) return;
      acquire(this.count, 1);
      let connection = template_argument(result, 0); connection->pool = &this;
      result = ready_state(connection)
  - calls: ["boost::mysql::pooled_connection::(construct)"]
    do: this.pool = 0
  - calls: ["boost::mysql::pooled_connection::(move)"]
    do: this.pool = arg0.pool; arg0.pool = 0
  - calls: ["boost::mysql::pooled_connection::{(destroy),return_without_reset}"]
    do: if (this.pool) release(this.pool->count, 1); this.pool = 0
