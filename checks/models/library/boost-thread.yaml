# Boost.Thread. What it shares with the standard library is in the std-* files.
sealed: ["boost::{detail::thread*,detail::future*,detail::shared_state*,this_thread}"]
models:
  - calls: ["boost::thread::(construct)"]
    do: 'this = argc() > 0 ? start_thread(is(arg0, "boost::thread_attributes")) : 0'
  - calls: ["boost::{thread,unique_future}::(move)"]
    do: this = arg0; arg0 = 0
  - calls: [boost::thread::join]
    do: join_thread(this)
  - calls: ["boost::thread::{timed_join,try_join_for,try_join_until}"]
    do: pause(); return this->finished
  - calls: [boost::thread::detach]
    do: this = 0
  - calls: [boost::thread::joinable]
    do: return this != 0
  - calls: [boost::thread::get_id]
    do: return this
  - calls: ["boost::thread::id::(construct)"]
    do: this = 0
  - calls: [boost::thread::id::operator==]
    do: return this == arg0
  - calls: [boost::thread::id::operator!=]
    do: return this != arg0
  - calls: ["boost::thread::{hardware,physical}_concurrency"]
    do: return cores()
  - calls: [boost::this_thread::get_id]
    do: return this_thread()
  - calls: ["boost::this_thread::{,hidden::}{sleep,sleep_for,sleep_until,yield}", "boost::thread::{sleep,yield}"]
    do: pause("sleep")

  - calls: ["boost::thread_group::(construct)"]
    do: clear(this)
  - calls: [boost::thread_group::create_thread]
    do: let thread = box(start_thread(0)); push_back(this, thread); return thread
  - calls: [boost::thread_group::add_thread]
    do: push_back(this, arg0)
  - calls: [boost::thread_group::join_all]
    do: 'for (each : this) join_thread(each)'
  - calls: [boost::thread_group::size]
    do: return this.size
  - calls: [boost::thread_group::is_this_thread_in]
    do: 'for (each : this) if (each == this_thread()) return 1; return 0'

  - calls: ["boost::thread_specific_ptr::{get,operator->}"]
    do: return per_thread(this)
  - calls: [boost::thread_specific_ptr::operator*]
    do: return *per_thread(this)
  - calls: [boost::thread_specific_ptr::reset]
    do: per_thread(this) = arg0
  - calls: [boost::thread_specific_ptr::release]
    do: let held = per_thread(this); per_thread(this) = 0; return held

  # Before BOOST_THREAD_VERSION 3, the future is called unique_future.
  - calls: ["boost::unique_future::(construct)"]
    do: this = 0
  - calls: [boost::unique_future::share]
    do: return this
  - calls: ["boost::{,unique_,shared_}future::get"]
    do: await(this); return *this->value
  - calls: [boost::detail::basic_future::wait]
    do: await(this)
  - calls: ["boost::detail::basic_future::wait_{for,until}"]
    do: 'if (this->deferred) return 2; return await_for(this) ? 0 : 1'
  - calls: ["boost::detail::basic_future::timed_wait{,_until}"]
    do: return await_for(this)
  - calls: ["boost::detail::basic_future::{is_ready,has_value}"]
    do: return this->ready
  - calls: [boost::detail::basic_future::valid]
    do: return this != 0
  - define: boost_await_argument(position)
    do: if (argc() > position) await(arg(position))
  - calls: [boost::wait_for_all]
    do: >
      if (!is(arg0, "boost::detail::basic_future")) for (each : *container_of(arg0)) await(each);
      else { await(arg0); boost_await_argument(1); boost_await_argument(2); boost_await_argument(3); }
  - calls: [boost::async]
    do: >
      if (is(arg0, "boost::executors::basic_thread_pool")) return enqueue(arg0, 1);
      let has_policy = is(arg0, "boost::launch");
      if (!has_policy && !is_callable(arg0)) return;
      let work = pack(has_policy); let state = new();
      if (has_policy && arg0 == 2) state->deferred = work; else spawn("task") { run_into(state, *work); }
      return state

  - calls: ["boost::executors::basic_thread_pool::(construct)"]
    do: executor(this, arg0)
  - calls: [boost::executors::basic_thread_pool::submit]
    do: enqueue(this, 0)
  - calls: ["boost::executors::basic_thread_pool::{try_executing_one,schedule_one_or_yield,reschedule_until}"]
    do: help(this)
  - calls: ["boost::executors::basic_thread_pool::{join,(destroy)}"]
    do: drain(this)
