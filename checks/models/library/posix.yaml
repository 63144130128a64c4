# POSIX's threads, and C11's.
models:
  - define: start_c_thread(first)
    do: let work = pack(first, 2); return spawn() { invoke(*work); this_thread()->finished = 1; signal(); }
  - calls: [pthread_create]
    do: "*arg0 = start_c_thread(2); return 0"
  - calls: [thrd_create]
    do: "*arg0 = start_c_thread(1); return 0"
  - calls: ["{pthread,thrd}_join"]
    do: join_thread(arg0); return 0
  - calls: ["{pthread,thrd}_equal"]
    do: return arg0 == arg1
  - calls: [pthread_self, thrd_current]
    do: return this_thread()
  - calls: [sleep, usleep, nanosleep, clock_nanosleep, sched_yield, "thrd_{sleep,yield}"]
    do: pause("sleep")
  # A loop that only reads the clock between its sleeps does no work.
  - calls: [gettimeofday]
    do: arg0->tv_sec = unknown(); arg0->tv_usec = unknown(); return 0
  - calls: [clock_gettime]
    do: arg1->tv_sec = unknown(); arg1->tv_nsec = unknown(); return 0
  - calls: [pthread_once, call_once, uv_once]
    do: lock(*arg0); if (!*arg0) { *arg0 = 1; invoke(arg1); } unlock(*arg0); return 0
  - calls: ["pthread_{mutex,mutexattr,cond,attr,rwlock,spin,barrier}_destroy", "pthread_{cond,attr,rwlock,spin}_init", "{pthread,thrd}_detach",
            "{sem,mtx,cnd}_destroy", cnd_init, free]
    do: return 0

  # A C library's mutex is made recursive when it is set up.
  - define: take_c_lock(&mutex)
    do: if (certainly(mutex.is_recursive)) lock(mutex, "recursive"); else lock(mutex)
  - define: try_c_lock(&mutex)
    do: if (unknown()) return 0; if (certainly(mutex.is_recursive)) lock(mutex, "tried recursive"); else lock(mutex, "tried"); return 1
  - calls: [pthread_mutexattr_init]
    do: return 0
  - calls: [pthread_mutexattr_settype]
    do: arg0->is_recursive = arg1 == 1; return 0
  - calls: [pthread_mutex_init]
    do: if (certainly(arg1 && arg1->is_recursive)) arg0->is_recursive = 1; return 0
  - calls: [mtx_init]
    do: if (certainly(arg1 == 1 || arg1 == 3)) arg0->is_recursive = 1; return 0
  - calls: ["{pthread_mutex,pthread_spin,mtx}_lock"]
    do: take_c_lock(*arg0); return 0
  - calls: ["pthread_{mutex,spin}_trylock", pthread_rwlock_trywrlock]
    do: 'return try_c_lock(*arg0) ? 0 : 16'
  - calls: ["pthread_mutex_{timed,clock}lock", "pthread_rwlock_{timed,clock}wrlock"]
    do: 'return try_c_lock(*arg0) ? 0 : 110'
  - calls: ["mtx_{try,timed}lock"]
    do: 'return try_c_lock(*arg0) ? 0 : argc() == 1 ? 1 : 4'
  - calls: ["{pthread_mutex,pthread_spin,mtx}_unlock"]
    do: unlock(*arg0); return 0
  - calls: [pthread_rwlock_wrlock]
    do: lock(*arg0); return 0
  - calls: [pthread_rwlock_rdlock]
    do: lock(*arg0, "shared"); return 0
  - calls: ["pthread_rwlock_{try,timed,clock}rdlock"]
    do: 'return try_lock_shared(*arg0) ? 0 : argc() == 1 ? 16 : 110'
  - calls: [pthread_rwlock_unlock]
    do: unlock_either(*arg0); return 0

  - calls: ["{pthread_cond,cnd}_wait"]
    do: sleep_on(*arg1); return 0
  - calls: ["pthread_cond_{timed,clock}wait", cnd_timedwait]
    do: doze_on(*arg1)
  - calls: ["{pthread_cond,cnd}_{signal,broadcast}"]
    do: signal(); return 0
  - calls: [pthread_barrier_init]
    do: arg0->count = arg2; return 0
  - calls: [pthread_barrier_wait]
    do: arg0->count -= 1; signal(); wait_for_zero(arg0->count)
  - calls: [sem_init]
    do: arg0->count = arg2; resources(arg0->count); return 0
  - calls: [sem_wait]
    do: acquire(arg0->count, 1); return 0
  - calls: ["sem_{trywait,timedwait}"]
    do: if (argc() > 1) pause(); return try_acquire(arg0->count, 1) - 1
  - calls: [sem_post]
    do: release(arg0->count, 1); return 0
  - calls: [pthread_key_create, tss_create]
    do: "*arg0 = arg0; return 0"
  - calls: [pthread_getspecific, tss_get]
    do: return per_thread(*arg0)
  - calls: [pthread_setspecific, tss_set]
    do: per_thread(*arg0) = arg1; return 0

  # A pipe that carries pointers or records is a queue. Its ends both point to it.
  - calls: [pipe, pipe2]
    do: 'if (!extent(*arg0)) return unmodelled(); let channel = new(); channel->is_pipe = 1; for (end : *arg0) end = channel; return 0'
  - define: carries_messages(descriptor, &buffer)
    do: return certainly(descriptor && descriptor->is_pipe) && !is_number(buffer) && !extent(buffer)
  - calls: [write]
    do: if (argc() != 3 || !carries_messages(arg0, *arg1)) return unmodelled(); push_back(*arg0, clone(*arg1)); return arg2
  - calls: [read]
    do: >
      if (argc() != 3 || !carries_messages(arg0, *arg1)) return unmodelled();
      while (arg0->size == 0) { if (arg0->is_closed) return 0; block("rare"); }
      move(*arg1, *front(*arg0)); pop_front(*arg0); return arg2
  - calls: [close]
    do: if (argc() != 1 || !certainly(arg0 && arg0->is_pipe)) return unmodelled(); arg0->is_closed = 1; return 0
  - calls: ["epoll_{wait,pwait,pwait2}", "{,p}poll", "{,p}select", kevent]
    do: await_events(); return unmodelled()
