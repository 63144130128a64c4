# pooltidy's own runtime, which docs/runtime.md describes.
sealed: ["pooltidy::{thread_pool,pool_options,cached,future,task_group,task_local,resource_pool,timer}", "pooltidy::detail::{context_scope,in_context}"]
models:
  - calls: ["pooltidy::thread_pool::(construct)"]
    do: >
      executor(this, is_number(arg0) ? arg0 : arg0.max_threads);
      this.carries = 1; this.size = 0;
      this.limit = certainly(arg1.max_queued < 2147483647) ? arg1.max_queued : 0
  - calls: [pooltidy::thread_pool::size]
    do: return threads(this)
  - calls: ["pooltidy::thread_pool::{shutdown,(destroy)}"]
    do: drain(this)
  - define: pooltidy_submit(&pool, group)
    do: >
      let work = pack(0, 1); let state = new(); let is_limited = certainly(pool.limit > 0);
      if (is_limited) { while (pool.size >= pool.limit) block(); pool.size += 1; }
      if (group) group->pending += 1;
      let task = submit(pool) {
        if (is_limited) { pool.size -= 1; signal(); }
        run_into(state, *work);
        if (group) { group->pending -= 1; signal(); }
      }
      state->queued = task; state->pool = &pool; return state
  - calls: ["pooltidy::thread_pool::{post,submit}"]
    do: return pooltidy_submit(this, 0)
  - calls: [pooltidy::thread_pool::try_post]
    do: if (unknown()) return 0; let work = pack(0); submit(this) { invoke(*work); } return 1
  - calls: ["pooltidy::thread_pool::post_{after,every}"]
    do: let work = pack(1); submit(this) { invoke(*work); }

  - calls: ["pooltidy::future::(construct)"]
    do: this = 0
  - calls: ["pooltidy::future::(move)"]
    do: this = arg0; arg0 = 0
  - calls: [pooltidy::future::valid]
    do: return this != 0
  - calls: [pooltidy::future::ready]
    do: return this->ready
  - calls: ["pooltidy::future::wait_{for,until}"]
    do: return await_for(this)
  - calls: ["pooltidy::future::{wait,get,join}"]
    do: if (calls("join") && on_worker(*this->pool)) steal(this->queued); await(this); return *this->value
  - calls: ["pooltidy::task_group::(construct)"]
    do: this.pool = &arg0; this.pending = 0
  - calls: [pooltidy::task_group::run]
    do: pooltidy_submit(*this.pool, &this)
  - calls: ["pooltidy::task_group::{wait,(destroy)}"]
    do: if (on_worker(*this.pool)) help(*this.pool, "isolated"); wait_for_zero(this.pending)

  # A value reaches the runtime's own tasks and with_task_locals, and nothing else.
  - calls: [pooltidy::task_local::set]
    do: result.slot = &per_thread(this); result.outer = per_thread(this); per_thread(this) = clone(arg0)
  - calls: ["pooltidy::detail::context_scope::(destroy)"]
    do: "*this.slot = this.outer"
  - calls: [pooltidy::task_local::get]
    do: >
      if (certainly(current_executor()->carries) || within("pooltidy::detail::in_context::{operator(),(callable)}")) return;
      return per_thread(this)
  - calls: [pooltidy::with_task_locals]
    do: result = clone(arg0)
  - calls: ["pooltidy::detail::in_context::{operator(),(callable)}"]
    do: return forward(*this)

  - calls: ["pooltidy::resource_pool::(construct)"]
    do: this.count = arg0; resources(this.count); this.capacity = arg0
  - calls: [pooltidy::resource_pool::capacity]
    do: return this.capacity
  - calls: [pooltidy::resource_pool::acquire]
    do: acquire(this.count, arg0); result.pool = &this; result.held = arg0
  - calls: [pooltidy::resource_pool::try_acquire_for]
    do: 'pause(); result.pool = &this; result.held = try_acquire(this.count, arg1) ? arg1 : 0'
  - calls: ["pooltidy::resource_pool::lease::operator bool"]
    do: return this.held != 0
  - calls: ["pooltidy::resource_pool::lease::{release,(destroy)}"]
    do: if (this.held) release(this.pool->count, this.held); this.held = 0
