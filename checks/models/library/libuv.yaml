# libuv. All loops share one pool, and each loop's thread runs its completions.
models:
  - define: uv_pool()
    do: static uv_threadpool { executor(uv_threadpool, 4); } return &uv_threadpool
  - calls: [uv_default_loop]
    do: static uv_default_loop {} return &uv_default_loop
  - define: uv_complete(loop, request, done)
    do: if (*done) submit(*loop) { invoke(*done, *request, *box(0)); }
  - calls: [uv_queue_work]
    do: >
      let loop = arg0; let request = box(arg1); let work = clone(arg2); let done = clone(arg3);
      executor(*loop, 1);
      submit(*uv_pool()) { invoke(*work, *request); uv_complete(loop, request, done); }
      return 0
  # A file operation with no callback runs on its caller.
  - calls: ["uv_fs_{open,close,read,write,*stat,*sync,unlink,rename,mkdir,rmdir,scandir,access,copyfile,sendfile,realpath}"]
    do: >
      let loop = arg0; let request = box(arg1); let done = clone(arg(argc() - 1));
      if (!*done) return;
      executor(*loop, 1);
      submit(*uv_pool()) { uv_complete(loop, request, done); }
      return 0
  - calls: [uv_run]
    do: pause()
  - calls: [uv_sleep]
    do: pause("sleep")
  - calls: [uv_thread_create]
    do: "*arg0 = start_c_thread(1); return 0"
  - calls: [uv_thread_join]
    do: join_thread(*arg0); return 0

  - calls: ["uv_{mutex,rwlock,cond}_init", "uv_{mutex,rwlock,cond,sem,barrier}_destroy"]
    do: return 0
  - calls: [uv_mutex_init_recursive]
    do: arg0->is_recursive = 1; return 0
  - calls: [uv_mutex_lock, uv_rwlock_wrlock]
    do: take_c_lock(*arg0)
  - calls: [uv_mutex_trylock, uv_rwlock_trywrlock]
    do: 'return try_c_lock(*arg0) ? 0 : -16'
  - calls: [uv_mutex_unlock, uv_rwlock_wrunlock]
    do: unlock(*arg0)
  - calls: [uv_rwlock_rdlock]
    do: lock(*arg0, "shared")
  - calls: [uv_rwlock_rdunlock]
    do: unlock(*arg0, "shared")
  - calls: [uv_cond_wait]
    do: sleep_on(*arg1)
  - calls: [uv_cond_timedwait]
    do: doze_on(*arg1)
  - calls: ["uv_cond_{signal,broadcast}"]
    do: signal()
  - calls: [uv_sem_init]
    do: arg0->count = arg1; resources(arg0->count); return 0
  - calls: [uv_sem_wait]
    do: acquire(arg0->count, 1)
  - calls: [uv_sem_trywait]
    do: 'return try_acquire(arg0->count, 1) ? 0 : -11'
  - calls: [uv_sem_post]
    do: release(arg0->count, 1)
  - calls: [uv_barrier_init]
    do: arg0->count = arg1; return 0
  - calls: [uv_barrier_wait]
    do: arg0->count -= 1; signal(); wait_for_zero(arg0->count)
  - calls: [uv_key_get]
    do: return per_thread(*arg0)
  - calls: [uv_key_set]
    do: per_thread(*arg0) = arg1
