# Boost.Asio and standalone Asio. A context, its executors and a strand all hold
# the address of the executor that they stand for.
sealed: [boost, asio]
models:
  - calls: ["{boost::,}asio::thread_pool::(construct)"]
    do: 'this = &this; executor(this, argc() > 0 ? arg0 : 2 * cores())'
  - calls: ["{boost::,}asio::io_context::(construct)"]
    do: this = &this; if (argc() > 0 && arg0 == 1) executor(this, 0, "strands"); else executor(this, 0)
  - calls: ["{boost::,}asio::{thread_pool,io_context}::{get_executor,executor}", "{boost::,}asio::{executor_work_guard,basic_waitable_timer,basic_deadline_timer,basic_socket,basic_socket_acceptor}::get_executor"]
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
    do: if (threads(this) == 1) executor(this, 1, "strands"); serve(this)
  - calls: ["{boost::,}asio::io_context::{run_for,run_until,run_one,run_one_for,poll,poll_one}"]
    do: if (on_worker(this)) help(this); else serve(this)
  - calls: ["{boost::,}asio::thread_pool::{join,wait}"]
    do: if (threads(this) != 1 || !on_worker(this)) drain(this)
  - calls: ["{boost::,}asio::thread_pool::(destroy)"]
    do: if (!on_worker(this)) drain(this)

  # A completion token is a function, or use_future's or bind_executor's wrapping of one.
  - calls: ["{boost::,}asio::use_future_t::operator()"]
    do: result = clone(arg0)
  - calls: ["{boost::,}asio::bind_executor"]
    do: result = clone(arg1); result.bound = arg0
  - calls: ["{boost::,}asio::io_context::strand::wrap"]
    do: result = clone(arg0); result.bound = this
  - calls: ["{boost::,}asio::{detail::packaged_token,detail::wrapped_handler,executor_binder}::{operator(),(callable)}"]
    do: return forward(*this)
  - define: asio_target(&token, given)
    do: >
      if (is_callable(token) && certainly(token.bound)) return token.bound;
      if (!certainly(!given)) return given;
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
  - calls: ["{boost::,}asio::{io_context,io_context::strand}::post"]
    do: asio_submit(this, 0, 0)
  - calls: ["{boost::,}asio::{io_context,io_context::strand}::dispatch", "{boost::,}asio::{thread_pool,io_context}::basic_executor_type::execute"]
    do: asio_submit(this, 0, 1)
  - calls: ["{boost_,}asio_execution_execute_fn::impl::operator()"]
    do: asio_submit(arg0, 1, 1)

  # Timers and sockets hold their executor, and their handlers are its tasks.
  - calls: ["{boost::,}asio::{basic_waitable_timer,basic_deadline_timer,basic_stream_socket,basic_datagram_socket,basic_socket_acceptor,basic_signal_set,ip::basic_resolver}::(construct)"]
    do: this = arg0
  - calls: ["{boost::,}asio::basic_stream_socket::(supply)"]
    do: 'this = current_executor() ? current_executor() : unknown()'
  # Some releases put defaulted numbers after the token.
  - define: asio_before_number(position)
    do: return position - is_number(arg(position))
  - define: asio_token_position()
    do: return asio_before_number(asio_before_number(asio_before_number(asio_before_number(argc() - 1))))
  - calls:
      - "{boost::,}asio::{basic_waitable_timer,basic_deadline_timer,basic_signal_set,basic_socket}::async_wait"
      - "{boost::,}asio::basic_stream_socket::async_{read_some,write_some,receive,send}"
      - "{boost::,}asio::basic_datagram_socket::async_{receive,send,receive_from,send_to}"
      - "{boost::,}asio::{basic_socket::async_connect,basic_socket_acceptor::async_accept,ip::basic_resolver::async_resolve}"
    do: return asio_submit(this, asio_token_position(), 0)
  - calls: ["{boost::,}asio::async_{read,read_until,write,connect}"]
    do: return asio_submit(arg0, asio_token_position(), 0)

  # The initiation runs at once. Its handler resumes a caller that is followed on its own.
  - calls: ["{boost::,}asio::async_initiate"]
    do: >
      let handler = is_callable(arg1) ? clone(arg1) : new();
      if (argc() == 2) invoke(arg0, *handler);
      else if (argc() == 3) invoke(arg0, *handler, arg2);
      else if (argc() == 4) invoke(arg0, *handler, arg2, arg3);
      else invoke(arg0, *handler, arg2, arg3, arg4)

  # A coroutine is one task. While it is suspended, its thread runs the others.
  - calls: ["{boost::,}asio::awaitable::(lazy)"]
    do: this.body = &arg0
  - define: asio_resume(&coroutine)
    do: >
      if (certainly(coroutine.body)) {
        let &inner = invoke(*coroutine.body);
        if (certainly(inner.body)) invoke(*inner.body);
      } else { suspend(); if (current_executor()) { help(*current_executor()); pause(); } }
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
