# libuv. All loops share one pool, and the thread that runs a loop runs the callbacks of its handles.
models:
  - define: uv_pool()
    do: static uv_threadpool { executor(uv_threadpool, 4); } return &uv_threadpool
  - calls: [uv_default_loop]
    do: static uv_default_loop { executor(uv_default_loop, 0); } return &uv_default_loop
  - calls: [uv_loop_init]
    do: executor(*arg0, 0); return 0
  - calls: [uv_loop_new]
    do: let loop = new(); executor(*loop, 0); return loop
  - define: uv_complete(loop, request, done)
    do: if (*done) submit(*loop) { invoke(*done, *request, *box(0)); }
  - calls: [uv_queue_work]
    do: >
      let loop = arg0; let request = box(arg1); let work = clone(arg2); let done = clone(arg3);
      submit(*uv_pool()) { invoke(*work, *request); uv_complete(loop, request, done); }
      return 0
  # A file operation with no callback runs on its caller.
  - calls: ["uv_fs_{open,close,read,write,*stat,*sync,unlink,rename,mkdir,rmdir,scandir,access,copyfile,sendfile,realpath}"]
    do: >
      let loop = arg0; let request = box(arg1); let done = clone(arg(argc() - 1));
      if (!*done) return;
      submit(*uv_pool()) { uv_complete(loop, request, done); }
      return 0
  - calls: [uv_run]
    do: if (on_worker(*arg0)) help(*arg0); else serve(*arg0)

  # A callback is given its handle or request, and `more` other arguments.
  - define: uv_call(loop, subject, &callback, more)
    do: >
      let done = clone(callback); let first = box(subject); let other = box(unknown());
      if (*done) submit(*loop) {
        if (more == 0) invoke(*done, *first);
        else if (more == 1) invoke(*done, *first, *other);
        else invoke(*done, *first, *other, *other, *other, *other);
      }
  - define: uv_watch(handle, &callback, more)
    do: repeat(unknown()) { uv_call(handle->runner, handle, callback, more); }
  - calls: ["uv_{timer,idle,check,prepare,signal,tcp,udp,pipe,tty,poll,fs_event}_init{,_ex,_socket}"]
    do: arg1->runner = arg0; return 0
  - calls: [uv_async_init]
    do: arg1->runner = arg0; arg1->woken = arg2; return 0
  - calls: [uv_async_send]
    do: uv_call(arg0->runner, arg0, arg0->woken, 0); return 0
  - calls: ["uv_{timer,idle,check,prepare}_start"]
    do: uv_watch(arg0, arg1, 0); return 0
  - calls: [uv_signal_start]
    do: uv_watch(arg0, arg1, 1); return 0
  - calls: [uv_listen]
    do: uv_watch(arg0, arg2, 1); return 0
  - calls: [uv_read_start, uv_udp_recv_start, uv_poll_start]
    do: uv_watch(arg0, arg2, 4); return 0
  - calls: [uv_write, uv_shutdown, uv_tcp_connect, uv_pipe_connect, uv_udp_send]
    do: uv_call(arg1->runner, arg0, arg(argc() - 1), 1); return 0
  - calls: [uv_close]
    do: uv_call(arg0->runner, arg0, arg1, 0)

  - calls: [uv_sleep]
    do: pause("sleep")
  - calls: [uv_thread_create]
    do: "*arg0 = start_c_thread(1); return 0"
  - calls: [uv_thread_self]
    do: return this_thread()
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
