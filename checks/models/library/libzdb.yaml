# libzdb's connection pool. It never waits, so only a loop that retries can hang.
models:
  - calls: [ConnectionPool_new]
    do: let pool = new(); pool->count = 20; resources(pool->count); return pool
  - calls: [ConnectionPool_setMaxConnections]
    do: arg0->count = arg1; resources(arg0->count)
  - calls: ["ConnectionPool_{start,stop,setInitialConnections,setConnectionTimeout,setReaper,setAbortHandler}"]
    do: ""
  - calls: [ConnectionPool_getConnection]
    do: if (!try_acquire(arg0->count, 1)) return 0; let connection = new(); connection->pool = arg0; return connection
  - calls: [ConnectionPool_returnConnection]
    do: release(arg0->count, 1)
  - calls: [Connection_close]
    do: release(arg0->pool->count, 1)
