# pooltidy's own runtime, which docs/runtime.md describes.
sealed:
  - "pooltidy::{thread_pool,pool_options,cached,future,task_group,task_local,resource_pool,resource_options,timer,asio_executor}"
  - "pooltidy::detail::{context_scope,in_context}"
models:
  - calls: ["pooltidy::thread_pool::(construct)"]
    do: >
      executor(this, is_number(arg0) ? arg0 : arg0.max_threads);
      this.carries = 1; this.size = 0; this.token = new();
      this.limit = certainly(arg1.max_queued < 2147483647) ? arg1.max_queued : 0;
      this.overflows = certainly(arg1.when_full == 1)
  - calls: [pooltidy::thread_pool::size]
    do: return threads(this)
  - calls: [pooltidy::thread_pool::stop_token]
    do: return this.token
  - calls: [pooltidy::thread_pool::wait_idle]
    do: drain(this)
  - define: pooltidy_stop(&pool)
    do: pool.token->stop = 1; signal()
  - calls: ["pooltidy::thread_pool::{shutdown,shutdown_now,(destroy)}"]
    do: pooltidy_stop(this); drain(this)
  - calls: [pooltidy::thread_pool::shutdown_for]
    do: pooltidy_stop(this); pause()
  - calls: [pooltidy::shutdown_together]
    do: >
      for (each : arguments) if (is(each, "pooltidy::thread_pool")) { pooltidy_stop(each); drain(each); }

  # A wait for room gives up rather than deadlock, so only a thread that is in no
  # pool can be held up by it.
  - define: pooltidy_submit(&pool, work, group)
    do: >
      let state = new(); let is_limited = certainly(pool.limit > 0);
      if (is_limited) {
        if (!pool.overflows && !current_executor()) while (pool.size >= pool.limit) block();
        pool.size += 1;
      }
      if (group) group->pending += 1;
      let task = submit(pool) {
        if (is_limited) { pool.size -= 1; signal(); }
        run_into(state, *work);
        if (group) { group->pending -= 1; signal(); }
      }
      state->queued = task; state->pool = &pool; state->submitted_on = pooltidy_place()->pool;
      return state
  - define: pooltidy_call()
    do: 'return argc() == 2 && is(arg1, "std::source_location") ? pack(0, 1) : pack(0)'
  - calls: ["pooltidy::thread_pool::{post,submit}"]
    do: return pooltidy_submit(this, pooltidy_call(), 0)
  - calls: [pooltidy::thread_pool::try_post]
    do: if (unknown()) return 0; let work = pack(0); submit(this) { invoke(*work); } return 1
  - calls: ["pooltidy::thread_pool::post_{after,every}"]
    do: >
      let work = pack(1); let state = new(); result = state;
      submit(this) { state->running = 1; invoke(*work); state->running = 0; signal(); }
  - calls: [pooltidy::timer::cancel_and_wait]
    do: while (this->running) block()
  - calls: ["pooltidy::asio_executor::(construct)"]
    do: this = &arg0
  - calls: [pooltidy::asio_executor::execute]
    do: let work = pack(0); submit(*this) { invoke(*work); }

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
  # join() runs whatever the future follows, so for those it waits only elsewhere.
  - define: pooltidy_wait(state, joins)
    do: >
      if (joins && on_worker(*state->pool)) {
        if (certainly(state->follows)) { help(*state->pool, "isolated"); pause(); return; }
        steal(state->queued);
      }
      await(state)
  - calls: ["pooltidy::future::{wait,get,join}"]
    do: >
      let state = this; let joins = calls("join"); let moved = pooltidy_place()->pool;
      if (!certainly(moved)) pooltidy_wait(state, joins);
      else submit(*moved) {
        if (certainly(state->submitted_on == moved)) pooltidy_wait(pooltidy_stand_in(state->pool), joins);
        pooltidy_wait(state, joins);
      }
      return *state->value
  - calls: [pooltidy::future::then]
    do: >
      let before = this; let pool = &arg0; let work = pack(1, 1); let state = new();
      state->pool = pool; state->follows = 1; this = 0;
      spawn("inherits") {
        while (!before->ready) block();
        submit(*pool) { run_step(state, work, before->value); }
      }
      return state
  - define: pooltidy_gather(state, part)
    do: push_back(state->parts, box(part)); state->pool = part->pool
  - calls: [pooltidy::when_all]
    do: >
      let state = new(); clear(state->parts); state->follows = 1;
      if (argc() > 0 && is(arg0, "pooltidy::future")) for (each : arguments) pooltidy_gather(state, each);
      else if (argc() > 0) for (each : arg0) pooltidy_gather(state, each);
      spawn("inherits") {
        for (part : state->parts) while (!part->ready) block();
        state->value = unknown(); state->ready = 1; signal();
      }
      return state

  # A coroutine is run to its end where it is called. Once it has moved to a pool,
  # its waits for futures are made by a task there, and its result comes from one.
  - define: pooltidy_place()
    do: thread_local pooltidy_moved { pooltidy_moved.pool = 0; } return &pooltidy_moved
  - define: pooltidy_stand_in(pool)
    do: >
      let state = new(); let task = submit(*pool) { state->value = unknown(); state->ready = 1; signal(); }
      state->queued = task; state->pool = pool; return state
  - calls: ["pooltidy::future::(lazy)"]
    do: >
      let place = pooltidy_place(); let outer = place->pool; let had_moved = place->has_moved;
      place->has_moved = 0;
      let &made = invoke(arg0);
      let pool = place->pool; let has_moved = place->has_moved;
      place->pool = outer; place->has_moved = had_moved;
      if (!certainly(has_moved)) { this = made; return; }
      this = pooltidy_stand_in(pool); this->follows = 1
  - calls: ["pooltidy::thread_pool::(await)"]
    do: 'suspend(); if (within("pooltidy::future::(lazy)")) { pooltidy_place()->pool = &this; pooltidy_place()->has_moved = 1; }'
  - calls: ["pooltidy::future::(await)"]
    do: suspend(); pause(); return *this->value

  - calls: ["pooltidy::task_group::(construct)"]
    do: this.pool = &arg0; this.pending = 0
  - calls: [pooltidy::task_group::run]
    do: pooltidy_submit(*this.pool, pack(0, 1), &this)
  - calls: ["pooltidy::task_group::{wait,(destroy)}"]
    do: if (on_worker(*this.pool)) help(*this.pool, "isolated"); wait_for_zero(this.pending)
  # The caller takes whichever turns no worker does, so it never waits for a thread.
  - calls: [pooltidy::parallel_for]
    do: >
      let counts = is_number(arg1); let body = &arg(2 + counts);
      let turn = counts ? box(unknown()) : element(arg1);
      repeat(min(counts ? arg2 - arg1 : arg1.size, threads(arg0)) - 1) { submit(arg0) { invoke(*body, *turn); } }
      invoke(*body, *turn)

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
  - calls: ["pooltidy::resource_pool::lease::(construct)"]
    do: this.held = 0
  - calls: ["pooltidy::resource_pool::lease::(move)"]
    do: this.pool = arg0.pool; this.held = arg0.held; arg0.held = 0
  - calls: ["pooltidy::resource_pool::lease::operator bool"]
    do: return this.held != 0
  - calls: ["pooltidy::resource_pool::lease::{release,discard,(destroy)}"]
    do: if (this.held) release(this.pool->count, this.held); this.held = 0
