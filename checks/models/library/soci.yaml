# SOCI's connection pool. A session made from a pool holds one of its slots.
sealed: [soci]
models:
  - calls: ["soci::connection_pool::(construct)"]
    do: this.count = arg0; resources(this.count)
  - calls: [soci::connection_pool::lease]
    do: acquire(this.count, 1)
  - calls: [soci::connection_pool::try_lease]
    do: if (arg1 < 0) { acquire(this.count, 1); return 1; } pause(); return try_acquire(this.count, 1)
  - calls: [soci::connection_pool::give_back]
    do: release(this.count, 1)
  - calls: [soci::connection_pool::at]
    do: return *new()
  - calls: ["soci::session::(construct)"]
    do: this.pool = 0; if (argc() == 1 && is(arg0, "soci::connection_pool")) { acquire(arg0.count, 1); this.pool = &arg0; }
  - calls: ["soci::session::(destroy)"]
    do: if (this.pool) release(this.pool->count, 1)
