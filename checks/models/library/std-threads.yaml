# The standard library's threads and synchronisation, and POSIX's.
models:
  - calls: ["std::{thread,jthread}::(construct)"]
    do: 'this = argc() > 0 ? start_thread(0) : 0'
  - calls: ["std::{thread,jthread}::(move)"]
    do: this = arg0; arg0 = 0
  - calls: ["std::{thread,jthread}::join"]
    do: join_thread(this)
  - calls: ["std::{thread,jthread}::detach"]
    do: this = 0
  - calls: ["std::{thread,jthread}::joinable"]
    do: return this != 0
  - calls: ["std::{thread,jthread}::get_id", "std::jthread::get_stop_{token,source}", "std::stop_source::get_token"]
    do: return this
  - calls: ["std::thread::id::(construct)", "std::stop_token::(construct)"]
    do: this = 0
  - calls: ["std::{thread,jthread}::hardware_concurrency"]
    do: return cores()
  - calls: ["std::jthread::(destroy)"]
    do: if (this) { this->stop = 1; signal(); join_thread(this); }
  - calls: ["std::{jthread,stop_source}::request_stop"]
    do: this->stop = 1; signal()
  - calls: ["std::stop_source::(construct)"]
    do: this = new()
  - calls: ["std::stop_token::(supply)"]
    do: this = this_thread()
  - calls: ["std::{stop_token,stop_source}::stop_requested"]
    do: return this->stop
  - calls: [std::this_thread::get_id, pthread_self]
    do: return this_thread()
  - calls: ["std::this_thread::{sleep_for,sleep_until,yield}", sleep, usleep, nanosleep, sched_yield]
    do: pause("sleep")

  - calls: ["std::{mutex,recursive_mutex,timed_mutex,recursive_timed_mutex,shared_mutex,shared_timed_mutex}::lock"]
    do: lock(this)
  - calls: ["std::{mutex,recursive_mutex,timed_mutex,recursive_timed_mutex,shared_mutex,shared_timed_mutex}::unlock"]
    do: unlock(this)
  - calls: ["std::{mutex,recursive_mutex,timed_mutex}::try_lock"]
    do: if (unknown()) return 0; lock(this, "tried"); return 1
  - calls: ["{std,boost}::{lock_guard,scoped_lock,unique_lock}::(construct)"]
    do: >
      this = argc() > 0 ? &arg0 : 0; this.owns = 0;
      if (argc() == 0 || (argc() > 1 && (is(arg1, "std::defer_lock_t") || (is(arg1, "std::try_to_lock_t") && unknown())))) return;
      this.owns = 1;
      if (argc() > 1 && is(arg1, "std::try_to_lock_t")) lock(arg0, "tried");
      else if (argc() == 1 || !is(arg1, "std::adopt_lock_t")) lock(arg0)
  - calls: ["{std,boost}::unique_lock::(move)"]
    do: this = arg0; this.owns = arg0.owns; arg0.owns = 0
  - calls: ["{std,boost}::{lock_guard,scoped_lock,unique_lock}::(destroy)", "{std,boost}::unique_lock::unlock"]
    do: if (this.owns) unlock(*this); this.owns = 0
  - calls: ["{std,boost}::unique_lock::lock"]
    do: lock(*this); this.owns = 1
  - calls: ["{std,boost}::unique_lock::try_lock"]
    do: if (unknown()) return 0; lock(*this, "tried"); this.owns = 1; return 1
  - calls: ["{std,boost}::unique_lock::{owns_lock,operator bool}"]
    do: return this.owns
  - calls: ["std::once_flag::(construct)"]
    do: this = 0
  - calls: [std::call_once]
    do: lock(arg0); if (!arg0) { arg0 = 1; forward(arg1, 2); } unlock(arg0)

  - calls: ["{std,boost}::condition_variable{,_any}::wait"]
    do: >
      if (argc() == 1) sleep_on(*arg0);
      else if (argc() == 2) while (!invoke(arg1)) sleep_on(*arg0);
      else { while (!invoke(arg2)) { if (arg1->stop) return 0; sleep_on(*arg0); } return 1; }
  - calls: ["{std,boost}::condition_variable{,_any}::{wait_for,wait_until,timed_wait}"]
    do: pause(); if (argc() > 2) return invoke(arg(argc() - 1))
  - calls: ["{std,boost}::condition_variable{,_any}::notify_{one,all}", "pthread_cond_{signal,broadcast}"]
    do: signal()

  - calls: ["std::{atomic,__atomic_base,atomic_flag}::(construct)"]
    do: 'this = argc() > 0 ? arg0 : 0'
  - calls: ["std::{atomic,__atomic_base,atomic_flag}::wait"]
    do: while (this == arg0) block()
  # An exchange that expects what was just read is retried until it succeeds.
  - calls: ["std::{atomic,__atomic_base,atomic_flag}::*"]
    do: >
      let old = this;
      if (calls("store") || calls("operator=") || calls("exchange")) this = arg0;
      else if (calls("test_and_set")) this = 1;
      else if (calls("clear")) this = 0;
      else if (calls("operator++")) this += 1;
      else if (calls("operator--")) this -= 1;
      else if (calls("fetch_add") || calls("operator+=")) this += arg0;
      else if (calls("fetch_sub") || calls("operator-=")) this -= arg0;
      else if (calls("notify_one") || calls("notify_all")) signal();
      else if (calls("compare_exchange_strong") || calls("compare_exchange_weak")) {
        if (!read_from(arg0, this) && old != arg0) { arg0 = old; return 0; }
        this = arg1; return 1;
      } else if (!calls("load") && !calls("test") && !calls("operator T") && !calls("operator bool")) this = unknown(old);
      if (calls("operator++") && argc() == 0) return old + 1;
      if (calls("operator--") && argc() == 0) return old - 1;
      if (calls("operator+=")) return old + arg0;
      if (calls("operator-=")) return old - arg0;
      return old

  - calls: ["{std,boost}::promise::(construct)"]
    do: this = new()
  - calls: ["{std,boost}::{promise,packaged_task}::get_future", "{std,boost}::future::share"]
    do: return this
  - calls: ["{std,boost}::promise::set_value{,_at_thread_exit}"]
    do: if (argc() > 0) fulfil(this, arg0); else { this->ready = 1; signal(); }
  - calls: ["{std,boost}::promise::set_exception{,_at_thread_exit}"]
    do: this->ready = 1; signal()
  - calls: ["{std,boost}::packaged_task::(construct)"]
    do: 'this = argc() > 0 ? new() : 0; if (argc() > 0) this->work = clone(arg0)'
  - calls: ["{std,boost}::packaged_task::{operator(),(callable)}"]
    do: >
      let state = this;
      catching() { let &outcome = forward(*state->work); use(outcome); state->value = clone(outcome); }
      state->ready = 1; signal()
  - calls: ["{std,boost}::{future,shared_future}::(construct)"]
    do: 'this = argc() > 0 ? arg0 : 0; if (argc() > 0 && is(arg0, "std::future")) arg0 = 0'
  - calls: ["{std,boost}::{future,promise,packaged_task}::(move)"]
    do: this = arg0; arg0 = 0
  - calls: ["std::{future,shared_future,__basic_future,packaged_task}::valid"]
    do: return this != 0
  - calls: ["std::{future,shared_future,__basic_future}::wait"]
    do: await(this)
  - calls: ["std::{future,shared_future}::get"]
    do: await(this); return *this->value
  - calls: ["std::{future,shared_future,__basic_future}::wait_{for,until}"]
    do: 'if (this->deferred) return 2; return await_for(this) ? 0 : 1'
  - calls: ["std::future::(destroy)"]
    do: if (this && this->joins) while (!this->ready) block()
  - calls: [std::async]
    do: >
      let has_policy = is(arg0, "std::launch");
      let work = pack(has_policy); let state = new();
      if (has_policy && arg0 == 2) { state->deferred = work; return state; }
      state->joins = 1;
      spawn("task") { run_into(state, *work); }
      return state

  - calls: ["{std,boost}::latch::(construct)", "{std,boost}::barrier::(construct)"]
    do: this.count = arg0
  - calls: ["{std,boost}::latch::count_down"]
    do: 'this.count -= argc() > 0 ? arg0 : 1; signal()'
  - calls: ["std::barrier::{arrive,arrive_and_drop}"]
    do: this.count -= 1; signal()
  - calls: ["{std,boost}::latch::wait", "std::barrier::wait"]
    do: wait_for_zero(this.count)
  - calls: ["std::{latch,barrier}::arrive_and_wait", "boost::barrier::{wait,count_down_and_wait}", "boost::latch::count_down_and_wait"]
    do: this.count -= 1; signal(); wait_for_zero(this.count)
  - calls: ["{std,boost}::latch::try_wait"]
    do: return this.count <= 0

  - calls: ["std::counting_semaphore::(construct)"]
    do: this.count = arg0; resources(this.count)
  - calls: ["std::counting_semaphore::acquire"]
    do: acquire(this.count, 1)
  - calls: ["std::counting_semaphore::try_acquire{,_for,_until}"]
    do: if (argc() > 0) pause(); return try_acquire(this.count, 1)
  - calls: ["std::counting_semaphore::release"]
    do: release(this.count, arg0)

  - calls: [pthread_create]
    do: >
      let work = pack(2);
      *arg0 = spawn() { invoke(*work); this_thread()->finished = 1; signal(); }
      return 0
  - calls: [pthread_join]
    do: join_thread(arg0); return 0
  - calls: [pthread_equal]
    do: return arg0 == arg1
  - calls: [pthread_once]
    do: lock(*arg0); if (!*arg0) { *arg0 = 1; invoke(arg1); } unlock(*arg0); return 0
  - calls: ["pthread_{mutex,spin}_lock"]
    do: lock(*arg0); return 0
  - calls: ["pthread_{mutex,spin}_trylock"]
    do: if (unknown()) return 16; lock(*arg0, "tried"); return 0
  - calls: ["pthread_{mutex,spin}_unlock"]
    do: unlock(*arg0); return 0
  - calls: ["pthread_{mutex,cond,attr}_{init,destroy}", pthread_barrier_destroy, pthread_detach, sem_destroy, free]
    do: return 0
  - calls: [pthread_cond_wait]
    do: sleep_on(*arg1); return 0
  - calls: [pthread_cond_timedwait]
    do: pause()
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
  - calls: [pthread_key_create]
    do: "*arg0 = arg0; return 0"
  - calls: [pthread_getspecific]
    do: return per_thread(*arg0)
  - calls: [pthread_setspecific]
    do: per_thread(*arg0) = arg1; return 0
