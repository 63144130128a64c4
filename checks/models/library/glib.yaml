# GLib's thread pools, threads, queues and per-thread data.
models:
  # Pools that are not exclusive pass idle threads to each other.
  - calls: ["g_thread_pool_new{,_full}"]
    do: >
      static shared_threads { executor(shared_threads, -1); }
      let full = calls("g_thread_pool_new_full"); let pool = new();
      pool->func = arg0; pool->user_data = arg1; executor(*pool, arg(2 + full));
      if (certainly(!arg(3 + full))) {
        let other = shared_threads.last; shared_threads.last = pool;
        if (certainly(other)) { runs_on(*other, shared_threads); runs_on(*pool, shared_threads); }
      }
      return pool
  - calls: [g_thread_pool_set_max_threads]
    do: executor(*arg0, arg1); return 1
  - calls: [g_thread_pool_get_max_threads]
    do: return threads(*arg0)
  - calls: [g_thread_pool_push]
    do: let pool = arg0; let item = box(arg1); submit(*pool) { invoke(pool->func, *item, pool->user_data); } return 1
  - calls: [g_thread_pool_free]
    do: if (arg2) drain(*arg0)

  - calls: ["g_thread_{,try_}new"]
    do: return start_c_thread(1)
  - calls: [g_thread_join]
    do: join_thread(arg0)
  - calls: [g_thread_self]
    do: return this_thread()
  - calls: [g_get_num_processors]
    do: return cores()
  - calls: [g_usleep, g_thread_yield]
    do: pause("sleep")
  - calls: [g_cond_wait_until]
    do: doze_on(*arg1)
  - calls: [g_mutex_lock, g_rw_lock_writer_lock]
    do: lock(*arg0)
  - calls: [g_rec_mutex_lock]
    do: lock(*arg0, "recursive")
  - calls: [g_mutex_trylock, g_rw_lock_writer_trylock]
    do: return try_lock(*arg0)
  - calls: [g_rec_mutex_trylock]
    do: if (unknown()) return 0; lock(*arg0, "tried recursive"); return 1
  - calls: ["g_{,rec_}mutex_unlock", g_rw_lock_writer_unlock]
    do: unlock(*arg0)
  - calls: [g_rw_lock_reader_lock]
    do: lock(*arg0, "shared")
  - calls: [g_rw_lock_reader_trylock]
    do: return try_lock_shared(*arg0)
  - calls: [g_rw_lock_reader_unlock]
    do: unlock(*arg0, "shared")
  - calls: [g_cond_wait]
    do: sleep_on(*arg1)
  - calls: ["g_cond_{signal,broadcast}"]
    do: signal()
  - calls: ["g_{mutex,rec_mutex,rw_lock,cond}_{init,clear}", "g_{thread,async_queue}_unref", g_free]
    do: ""
  - calls: ["g_{malloc,malloc0,malloc_n,malloc0_n,slice_alloc,slice_alloc0}", "g_async_queue_new{,_full}"]
    do: return new()

  - calls: [g_async_queue_ref]
    do: return arg0
  - calls: [g_async_queue_push]
    do: push_back(*arg0, box(arg1)); signal()
  - calls: ["g_async_queue_{,try_,timeout_}pop"]
    do: >
      if (argc() > 1) pause();
      if (calls("g_async_queue_pop")) { while (arg0->size == 0) block("untimed"); } else if (arg0->size == 0) return 0;
      let taken = *front(*arg0); pop_front(*arg0); return taken
  - calls: [g_async_queue_length]
    do: return arg0->size

  - calls: [g_private_get]
    do: return per_thread(*arg0)
  - calls: ["g_private_{set,replace}"]
    do: per_thread(*arg0) = arg1
