# BS::thread_pool 3 to 5. A multi_future is a container of futures.
sealed: ["BS::{thread_pool,thread_pool_light,multi_future,this_thread}"]
models:
  # A last argument is run by each worker as it starts. It is run before every task here.
  - define: bs_resize(&pool)
    do: >
      executor(pool, argc() > 0 && is_number(arg0) && !certainly(arg0 == 0) ? arg0 : cores());
      pool.start = argc() > 0 && is_callable(arg(argc() - 1)) ? pack(argc() - 1) : 0
  - define: bs_start(&pool)
    do: if (certainly(pool.start)) invoke(*pool.start)
  - calls: ["BS::thread_pool{,_light}::(construct)"]
    do: bs_resize(this)
  - calls: ["BS::thread_pool{,_light}::(destroy)"]
    do: drain(this)
  # wait_deadlock_checks makes a worker's wait throw. It is flag 8 in 5.0, and 4 since the flags are an enum.
  - define: bs_wait(&pool)
    do: 'if (template_number(pool) >= (is(*template_argument(pool, 0), "BS::tp") ? 4 : 8) && on_worker(pool)) throw; drain(pool)'
  - calls: ["BS::thread_pool{,_light}::{wait,wait_for_tasks}"]
    do: bs_wait(this)
  - calls: [BS::thread_pool::reset]
    do: bs_wait(this); bs_resize(this)
  - calls: ["BS::thread_pool::wait_{for,until,for_tasks_duration,for_tasks_until}", "BS::multi_future::wait_{for,until}"]
    do: pause()
  - calls: ["BS::thread_pool{,_light}::get_thread_count"]
    do: return threads(this)

  - calls: ["BS::thread_pool{,_light}::{submit,push_task}"]
    do: return enqueue(this, 0)
  - calls: ["BS::thread_pool::{submit,detach}_task"]
    do: let work = pack(0, 1); let state = new(); submit(this) { bs_start(this); run_into(state, *work); } return state
  - define: bs_submit(&pool, work, futures)
    do: >
      let state = new();
      submit(pool) { bs_start(pool); catching() { state->value = clone(invoke(*work, *box(unknown()), *box(unknown()))); } state->ready = 1; signal(); }
      if (futures) push_back(*futures, box(state))
  # Version 3 lets the first index be left out.
  - define: bs_split(&pool, futures)
    do: >
      let at = is_number(arg1) ? 2 : 1; let work = pack(at, 1);
      let indices = at == 2 ? arg1 - arg0 : arg0;
      let blocks = certainly(arg(at + 1) == 0) ? threads(pool) : arg(at + 1);
      repeat(calls("submit_sequence") || calls("detach_sequence") ? indices : min(indices, blocks)) { bs_submit(pool, work, futures); }
  - calls: ["BS::thread_pool::{submit_loop,submit_blocks,submit_sequence,parallelize_loop}"]
    do: clear(result); bs_split(this, &result)
  - calls: ["BS::thread_pool::detach_{loop,blocks,sequence}", "BS::thread_pool{,_light}::push_loop"]
    do: bs_split(this, 0)
  - define: bs_bulk(&pool, futures)
    do: 'for (each : *(argc() == 2 ? &arg0 : container_of(arg0))) bs_submit(pool, clone(each), futures)'
  - calls: [BS::thread_pool::submit_bulk]
    do: clear(result); bs_bulk(this, &result)
  - calls: [BS::thread_pool::detach_bulk]
    do: bs_bulk(this, 0)

  - calls: ["BS::multi_future::(construct)"]
    do: clear(this)
  - calls: ["BS::multi_future::(move)"]
    do: clear(this); swap(this, arg0)
  - calls: [BS::multi_future::push_back]
    do: push_back(this, clone(arg0))
  - calls: ["BS::multi_future::{get,wait}"]
    do: 'for (each : this) await(each)'

  # These are functions in version 5, and function objects in version 4.
  - calls: [BS::this_thread::get_pool, "BS::this_thread::thread_info_pool::operator()"]
    do: 'result = current_executor() ? box(current_executor()) : 0'
  - calls: [BS::this_thread::get_index, "BS::this_thread::thread_info_index::operator()"]
    do: 'result = current_executor() ? box(unknown()) : 0'
