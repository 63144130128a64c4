# Boost.Asio and standalone Asio. A context, its executors and a strand all hold
# the address of the executor that they stand for.
sealed: [boost, asio]
models:
  - calls: ["{boost::,}asio::thread_pool::(construct)"]
    do: 'this = &this; executor(this, argc() > 0 ? arg0 : 2 * cores())'
  - calls: ["{boost::,}asio::io_context::(construct)"]
    do: this = &this; if (argc() > 0 && arg0 == 1) executor(this, 0, "strands"); else executor(this, 0)
  - calls: ["{boost::,}asio::{thread_pool,io_context}::{get_executor,executor}", "{boost::,}asio::executor_work_guard::get_executor"]
    do: return this
  - calls: ["{boost::,}asio::{any_io_executor,executor,executor_work_guard}::(construct)"]
    do: 'this = argc() > 0 ? arg0 : 0'
  - calls: ["{boost::,}asio::{make_work_guard,require,prefer}"]
    do: return *box(arg0)
  - calls: ["{boost::,}asio::{thread_pool,io_context}::basic_executor_type::context"]
    do: return *this
  - define: make_strand(&holder, &target)
    do: let strand = new(); executor(*strand, 1); runs_on(*strand, target); holder = strand; strand->target = &target
  - calls: ["{boost::,}asio::{strand,io_context::strand}::(construct)"]
    do: if (argc() > 0 && arg0->target) this = arg0; else if (argc() > 0) make_strand(this, *arg0)
  - calls: ["{boost::,}asio::make_strand"]
    do: make_strand(result, *arg0)
  - calls: ["{boost::,}asio::{strand,io_context::strand,thread_pool::basic_executor_type,io_context::basic_executor_type}::running_in_this_thread"]
    do: return on_worker(*this)

  - calls: ["{boost::,}asio::io_context::run", "{boost::,}asio::thread_pool::attach"]
    do: serve(this)
  - calls: ["{boost::,}asio::io_context::{run_for,run_until,run_one,run_one_for,poll,poll_one}"]
    do: if (on_worker(this)) help(this); else serve(this)
  - calls: ["{boost::,}asio::thread_pool::{join,wait}"]
    do: if (threads(this) != 1 || !on_worker(this)) drain(this)

  # A completion token is a function, or use_future's or bind_executor's wrapping of one.
  - calls: ["{boost::,}asio::use_future_t::operator()"]
    do: result = clone(arg0)
  - calls: ["{boost::,}asio::bind_executor"]
    do: result = clone(arg1); result.bound = arg0
  - calls: ["{boost::,}asio::{detail::packaged_token,executor_binder}::{operator(),(callable)}"]
    do: return forward(*this)
  - define: asio_target(&token, given)
    do: >
      if (is(token, "asio::executor_binder") || is(token, "boost::asio::executor_binder")) return token.bound;
      if (given) return given;
      static system_pool { system_pool = &system_pool; executor(system_pool, 2 * cores()); }
      return &system_pool
  # `how` is 0 to post, 1 to dispatch and 2 to defer.
  - define: asio_submit(given, position, how)
    do: >
      let &token = arg(position);
      let target = asio_target(token, given);
      let state = is(token, "std::packaged_task") ? token : new();
      let own = is(token, "std::packaged_task") ? new() : state;
      let work = pack(position, 1);
      if (how == 1 && (!given || on_worker(*target) || (target->target && on_worker(*target->target)))) run_into(own, *work);
      else if (how == 2) submit(*target, "strands") { run_into(own, *work); }
      else submit(*target) { run_into(own, *work); }
      return state
  - define: asio_free_submit(how)
    do: 'return asio_submit(is_callable(arg0) ? 0 : arg0, !is_callable(arg0), how)'
  - calls: ["{boost::,}asio::post"]
    do: return asio_free_submit(0)
  - calls: ["{boost::,}asio::dispatch"]
    do: return asio_free_submit(1)
  - calls: ["{boost::,}asio::defer"]
    do: return asio_free_submit(2)
  - calls: ["{boost::,}asio::{io_context,io_context::strand}::post"]
    do: asio_submit(this, 0, 0)
  - calls: ["{boost::,}asio::{io_context,io_context::strand}::dispatch", "{boost::,}asio::{thread_pool,io_context}::basic_executor_type::execute"]
    do: asio_submit(this, 0, 1)
  - calls: ["{boost_,}asio_execution_execute_fn::impl::operator()"]
    do: asio_submit(arg0, 1, 1)
