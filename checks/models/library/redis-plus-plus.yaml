# redis++. Each command borrows a connection; a pipeline or a transaction that was
# told not to open its own holds one from its first command.
sealed: [sw::redis]
models:
  - calls: ["sw::redis::ConnectionPoolOptions::(construct)"]
    do: this.size = 1; this.wait_timeout = 0
  - calls: ["sw::redis::Redis::(construct)"]
    do: >
      let &options = arg(argc() - 1);
      this.count = argc() == 1 ? url_number(arg0, "pool_size", 1) : options.size; resources(this.count);
      this.blocks = argc() == 1 ? url_number(arg0, "pool_wait_timeout", 0) == 0 : certainly(options.wait_timeout == 0);
      this.pooled = 1
  - define: redis_fetch(&client)
    do: if (certainly(client.blocks)) acquire(client.count, 1); else { pause(); if (!try_acquire(client.count, 1)) throw; }
  - calls: ["sw::redis::Redis::*"]
    do: if (certainly(this.pooled)) { redis_fetch(this); release(this.count, 1); }
  - calls: [sw::redis::Redis::subscriber]
    do: ""
  - calls: ["sw::redis::Redis::{pipeline,transaction}"]
    do: 'result.client = certainly(this.pooled && !arg(argc() - 1)) ? &this : 0; result.holds = 0'
  - calls: ["sw::redis::QueuedRedis::*"]
    do: if (certainly(this.client && !this.holds)) { redis_fetch(*this.client); this.holds = 1; } if (calls("redis")) result.pooled = 0
  - calls: ["sw::redis::QueuedRedis::{exec,discard,(destroy)}"]
    do: if (this.holds) release(this.client->count, 1); this.holds = 0
  - calls: ["sw::redis::QueuedRedis::(move)"]
    do: this.client = arg0.client; this.holds = arg0.holds; arg0.holds = 0
