# Boost.Asio, standalone Asio and Beast. A context, its executors and a strand all hold
# the address of the executor that they stand for.
sealed: ["boost::{asio,beast}", asio, clmdep_asio, "{boost_,}asio_*_fn"]
# Before 1.11 the context was a class named io_service. rpclib bundles such a release under another name.
aliases:
  "{boost::,clmdep_,}asio::io_service": asio::io_context
  clmdep_asio: asio
models:
  - calls: ["{boost::,}asio::thread_pool::(construct)"]
    do: 'this = &this; executor(this, argc() > 0 ? arg0 : 2 * cores())'
  - calls: ["{boost::,}asio::io_context::(construct)"]
    do: this = &this; if (argc() > 0 && arg0 == 1) executor(this, 0, "strands"); else executor(this, 0)
  - calls: ["{boost::,}asio::{thread_pool,io_context}::{get_executor,executor}", "{boost::,}asio::**::get_executor", "boost::beast::**stream::get_executor"]
    do: return this
  - calls: ["{boost::,}asio::{any_io_executor,executor,executor_work_guard}::(construct)"]
    do: 'this = argc() > 0 ? arg0 : 0; this.never_blocks = argc() > 0 && certainly(arg0.never_blocks)'
  - calls: ["{boost::,}asio::make_work_guard"]
    do: return *box(arg0)
  - define: asio_require(&into, &from, &property)
    do: into = from; into.never_blocks = is(property, "**::never_t") || (certainly(from.never_blocks) && !is(property, "**::possibly_t"))
  - calls: ["{boost_,}asio_{require,prefer}_fn::impl::operator()"]
    do: 'asio_require(result, arg0, arg1); if (argc() > 2 && is(arg2, "**::never_t")) result.never_blocks = 1'
  - calls: ["{boost::,}asio::**::{require,prefer}"]
    do: asio_require(result, this, arg0)
  - calls: ["{boost::,}asio::{thread_pool,io_context}::basic_executor_type::context", "{boost::,}asio::{executor,execution::**}::context"]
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
    do: if (threads(this) == 1) executor(this, 1, "strands"); serve(this)
  - calls: ["{boost::,}asio::io_context::{run_for,run_until,run_one,run_one_for,poll,poll_one}"]
    do: if (on_worker(this)) help(this); else serve(this)
  - calls: ["{boost::,}asio::thread_pool::{join,wait}"]
    do: if (threads(this) != 1 || !on_worker(this)) drain(this)
  - calls: ["{boost::,}asio::thread_pool::(destroy)"]
    do: if (!on_worker(this)) drain(this)

  # A completion token is a function, or a wrapping of one.
  - calls: ["{boost::,}asio::use_future_t::operator()"]
    do: result = clone(arg0)
  - calls: ["{boost::,}asio::bind_executor"]
    do: result = clone(arg1); result.bound = arg0
  - calls: ["{boost::,}asio::bind_{allocator,cancellation_slot,immediate_executor}"]
    do: result = clone(arg1); result.bound = arg1.bound
  - calls: ["{boost::,}asio::{,experimental::}{as_tuple,redirect_error,append,prepend,consign}"]
    do: result = clone(arg0); result.bound = arg0.bound
  - calls: ["boost::beast::bind_{front_,}handler"]
    do: result = pack(0); result.bound = arg0.bound
  - calls: ["{boost::,}asio::io_context::strand::wrap"]
    do: result = clone(arg0); result.bound = this
  - calls: ["{boost::,}asio::{detail::packaged_token,detail::wrapped_handler,*_binder,append_t,prepend_t,consign_t}::{operator(),(callable)}",
            "boost::beast::detail::bind_{front_,}wrapper::{operator(),(callable)}"]
    do: return forward(*this)
  - define: asio_target(&token, given)
    do: >
      if (is_callable(token) && certainly(token.bound)) return token.bound;
      if (!certainly(!given)) return given;
      static system_pool { system_pool = &system_pool; executor(system_pool, 2 * cores()); }
      return &system_pool
  - define: asio_yields(&token)
    do: return is(token, "**::basic_yield_context") || is(*template_argument(token, 0), "**::basic_yield_context")
  # While a coroutine is suspended, its thread runs the other tasks.
  - define: asio_suspend()
    do: suspend(); if (current_executor()) { resume_on(*current_executor()); help(*current_executor()); pause(); }
  # `how` is 0 to post, 1 to dispatch and 2 to defer.
  - define: asio_submit(given, position, how)
    do: >
      let &token = arg(position);
      let target = asio_target(token, given);
      if (asio_yields(token) || is(result, "**::deferred_async_operation")) submit(*target) {}
      if (is(result, "**::deferred_async_operation")) return target;
      if (asio_yields(token)) { asio_suspend(); if (certainly(token.bound)) resume_on(*token.bound); return unknown(); }
      if (is(result, "**::awaitable")) result.resumes_on = certainly(token.bound) ? token.bound : 0;
      let state = is(token, "std::packaged_task") ? token : new();
      let own = is(token, "std::packaged_task") ? new() : state;
      let work = pack(position, 1);
      if (how == 1 && (certainly(!given) || on_worker(*target) || (target->target && on_worker(*target->target)))) run_into(own, *work);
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
  - calls: ["{boost::,}asio::{io_context,io_context::strand,strand,*::basic_executor_type}::post"]
    do: asio_submit(this, 0, 0)
  - calls: ["{boost::,}asio::{io_context,io_context::strand,strand,*::basic_executor_type}::dispatch"]
    do: asio_submit(this, 0, 1)
  - calls: ["{boost::,}asio::**::execute"]
    do: asio_submit(this, 0, !certainly(this.never_blocks))
  - calls: ["{boost_,}asio_execution_execute_fn::impl::operator()"]
    do: asio_submit(arg0, 1, !certainly(arg0.never_blocks))

  # Timers, sockets, files and the streams over them hold their executor, and their handlers are its tasks.
  - calls: ["{boost::,}asio::{,*::}basic_*{timer,socket,acceptor,signal_set,resolver,descriptor,pipe,file,port,handle,channel}::(construct)",
            "{boost::,}asio::{ssl::stream,buffered_*stream}::(construct)", "boost::beast::**stream::(construct)"]
    do: this = arg0
  - calls: ["{boost::,}asio::**::{next,lowest}_layer", "boost::beast::**stream::{next_layer,socket}"]
    do: return this
  - calls: [boost::beast::get_lowest_layer]
    do: return arg0
  - calls: ["{boost::,}asio::basic_{stream_socket,yield_context}::(supply)"]
    do: 'this = current_executor() ? current_executor() : unknown()'
  # Some releases put defaulted numbers after the token.
  - define: asio_before_number(position)
    do: return position - is_number(arg(position))
  - define: asio_token_position()
    do: return asio_before_number(asio_before_number(asio_before_number(asio_before_number(argc() - 1))))
  - calls: ["{boost::,}asio::**::async_*", "boost::beast::**stream::async_*"]
    do: return asio_submit(this, asio_token_position(), 0)
  - calls: ["{boost::,}asio::deferred_async_operation::operator()"]
    do: return asio_submit(this, 0, 0)
  - calls: ["{boost::,}asio::async_*", "boost::beast::{,http::,websocket::}async_*"]
    do: return asio_submit(arg0, asio_token_position(), 0)

  # The initiation runs at once. A handler that is no function fulfils a future, or
  # resumes a caller that is followed on its own.
  - calls: ["{boost::,}asio::async_initiate"]
    do: >
      let state = new(); let handler = is_callable(arg1) ? clone(arg1) : box(state);
      if (argc() == 2) invoke(arg0, *handler);
      else if (argc() == 3) invoke(arg0, *handler, arg2);
      else if (argc() == 4) invoke(arg0, *handler, arg2, arg3);
      else invoke(arg0, *handler, arg2, arg3, arg4);
      if (asio_yields(arg1)) asio_suspend(); else return state
  - calls: ["{boost::,}asio::detail::promise_handler*::{operator(),(callable)}"]
    do: this->ready = 1; signal()
  # A composed operation points to its steps, its handler and its future.
  - calls: ["{boost::,}asio::async_compose"]
    do: >
      let state = new(); state->steps = clone(arg0); state->handler = is_callable(arg1) ? clone(arg1) : 0;
      invoke(*state->steps, *box(state));
      if (asio_yields(arg1)) asio_suspend(); else return state
  - calls: ["{boost::,}asio::detail::composed_op::{operator(),(callable)}"]
    do: invoke(*this->steps, this)
  - calls: ["{boost::,}asio::detail::composed_op::complete"]
    do: if (this->handler) forward(*this->handler); this->ready = 1; signal()

  # A coroutine is one task, whether it has a stack of its own or not.
  - calls: ["{boost::,}asio::spawn"]
    do: >
      let first = !is_callable(arg0); let work = pack(first, 1); let state = new();
      submit(*asio_target(arg0, first ? arg0 : 0)) { run_into(state, *work); }
      return state
  - calls: ["{boost::,}asio::basic_yield_context::operator[]"]
    do: return this
  - calls: ["{boost::,}asio::awaitable::(lazy)"]
    do: this.body = &arg0
  - define: asio_resume(&coroutine)
    do: >
      if (certainly(coroutine.body)) run_lazy(coroutine.body);
      else {
        asio_suspend();
        if (certainly(coroutine.resumes_on)) resume_on(*coroutine.resumes_on);
      }
  - calls: ["{boost::,}asio::{awaitable,deferred_async_operation}::(await)"]
    do: asio_resume(this)
  - calls: ["{boost::,}asio::this_coro::executor_t::(await)"]
    do: 'return current_executor() ? current_executor() : unknown()'
  - calls: ["{boost::,}asio::co_spawn"]
    do: >
      let work = clone(arg1); let handler = clone(arg2); let state = new();
      submit(*arg0) {
        catching() {
          let &coroutine = *(is_callable(*work) ? &invoke(*work) : work);
          if (certainly(coroutine.body)) asio_resume(coroutine);
        }
        if (is_callable(*handler)) invoke(*handler);
        state->ready = 1; signal();
      }
      return state
