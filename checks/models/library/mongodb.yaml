# MongoDB's C and C++ drivers. A URI object stands for its text.
sealed: [mongocxx, bsoncxx]
models:
  - define: mongo_pool(&pool, text)
    do: pool.count = url_number(text, "maxPoolSize", 100); resources(pool.count); pool.timed = url_number(text, "waitQueueTimeoutMS", 0) > 0
  - define: mongo_pop(&pool)
    do: if (!certainly(pool.timed)) { acquire(pool.count, 1); return 1; } pause(); return try_acquire(pool.count, 1)

  - calls: ["mongoc_uri_new{,_with_error}"]
    do: return box(arg0)
  - calls: ["mongoc_client_pool_new{,_with_error}"]
    do: let pool = new(); mongo_pool(*pool, *arg0); return pool
  - calls: [mongoc_client_pool_max_size]
    do: arg0->count = arg1; resources(arg0->count)
  - calls: [mongoc_client_pool_pop]
    do: 'return mongo_pop(*arg0) ? new() : 0'
  - calls: [mongoc_client_pool_try_pop]
    do: 'return try_acquire(arg0->count, 1) ? new() : 0'
  - calls: [mongoc_client_pool_push]
    do: release(arg0->count, 1)
  - calls: ["mongoc_client_pool_{destroy,min_size,set_appname,set_error_api,set_ssl_opts,set_apm_callbacks,set_server_api}"]
    do: ""

  - calls: ["bsoncxx::{,v_noabi::}string::view_or_value::(construct)", "mongocxx::{,v_noabi::,v1::}uri::(construct)"]
    do: 'this = argc() > 0 ? arg0 : 0'
  - calls: ["mongocxx::{,v_noabi::,v1::}pool::(construct)"]
    do: 'mongo_pool(this, argc() > 0 ? arg0 : 0)'
  - calls: ["mongocxx::{,v_noabi::,v1::}pool::acquire"]
    do: if (!mongo_pop(this)) throw; result.pool = &this
  - calls: ["mongocxx::{,v_noabi::,v1::}pool::entry::(move)"]
    do: this.pool = arg0.pool; arg0.pool = 0
  - calls: ["mongocxx::{,v_noabi::,v1::}pool::entry::{(destroy),operator=}"]
    do: if (this.pool) release(this.pool->count, 1); this.pool = 0
