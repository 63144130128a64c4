# The standard library's threads, atomics and futures.
carriers: ["{std,boost}::{thread,jthread,stop_token,stop_source,atomic,atomic_flag,*future,promise,packaged_task,latch,barrier,counting_semaphore}"]
aliases:
  "{std::__atomic_base,std::__atomic_float,std::atomic_flag}": std::atomic
  "boost::atomics::{atomic,detail::base_atomic,detail::base_atomic_generic,detail::atomic_flag_impl}": std::atomic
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
  - calls: [std::this_thread::get_id]
    do: return this_thread()
  - calls: ["std::this_thread::{sleep_for,sleep_until,yield}"]
    do: if (argc() > 0) use(arg0); pause("sleep")

  - calls: ["{std,boost}::once_flag::(construct)"]
    do: this = 0
  # Boost also takes the flag last.
  - calls: ["{std,boost}::call_once"]
    do: >
      if (is(arg0, "*::once_flag")) { lock(arg0); if (!arg0) { arg0 = 1; forward(arg1, 2); } unlock(arg0); }
      else { lock(arg1); if (!arg1) { arg1 = 1; invoke(arg0); } unlock(arg1); }

  - calls: ["std::atomic::(construct)"]
    do: 'this = argc() > 0 ? arg0 : 0'
  - calls: ["std::atomic::wait"]
    do: while (this == arg0) block()
  - calls: ["std::atomic::*"]
    do: return atomic_operation(this)
  - calls: ["std::atomic_ref::(construct)"]
    do: this = &arg0
  - calls: ["std::{,__}atomic_ref{,_base}::wait"]
    do: while (*this == arg0) block()
  - calls: ["std::{,__}atomic_ref{,_base}::*"]
    do: return atomic_operation(*this)
  # An exchange that expects what was just read is retried until it succeeds.
  - define: atomic_operation(&cell)
    do: >
      let old = cell;
      if (calls("store") || calls("operator=") || calls("exchange")) cell = arg0;
      else if (calls("test_and_set")) cell = 1;
      else if (calls("clear")) cell = 0;
      else if (calls("operator++")) cell += 1;
      else if (calls("operator--")) cell -= 1;
      else if (calls("fetch_add") || calls("operator+=")) cell += arg0;
      else if (calls("fetch_sub") || calls("operator-=")) cell -= arg0;
      else if (calls("notify_one") || calls("notify_all")) signal();
      else if (calls("compare_exchange_strong") || calls("compare_exchange_weak")) {
        if (!read_from(arg0, cell) && old != arg0) { arg0 = old; return 0; }
        cell = arg1; return 1;
      } else if (!calls("load") && !calls("test") && !calls("operator T") && !calls("operator bool")) cell = unknown(old);
      if (calls("operator++") && argc() == 0) return old + 1;
      if (calls("operator--") && argc() == 0) return old - 1;
      if (calls("operator+=")) return old + arg0;
      if (calls("operator-=")) return old - arg0;
      return old

  - define: has_no_deadline(&limit)
    do: return is(limit, "**::time_point") && certainly(limit == -1)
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
    do: 'if (this->deferred) return 2; if (has_no_deadline(arg0)) while (!this->ready) block("rare"); return await_for(this) ? 0 : 1'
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

  - calls: ["std::counting_semaphore::(construct)", "boost::interprocess::interprocess_semaphore::(construct)"]
    do: this.count = arg0; resources(this.count)
  - calls: ["std::counting_semaphore::acquire", boost::interprocess::interprocess_semaphore::wait]
    do: acquire(this.count, 1)
  - calls: ["std::counting_semaphore::try_acquire{,_for,_until}", "boost::interprocess::interprocess_semaphore::{try,timed}_wait"]
    do: >
      if (argc() > 0 && has_no_deadline(arg0)) while (this.count < 1) block("rare");
      if (argc() > 0) pause();
      return try_acquire(this.count, 1)
  - calls: ["std::counting_semaphore::release", boost::interprocess::interprocess_semaphore::post]
    do: 'release(this.count, argc() > 0 ? arg0 : 1)'
