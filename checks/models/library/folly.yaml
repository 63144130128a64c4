# folly's executors, futures and thread-locals. The rest of folly, such as its scope
# guards and locks, is read like any other code.
sealed:
  - "folly::{Executor,ExecutorKeepAlive,ThreadPoolExecutor,CPUThreadPoolExecutor,IOThreadPoolExecutor,ThreadedExecutor,InlineExecutor}"
  - "folly::{FutureExecutor,EventBase,ScopedEventBaseThread,detail::SerialExecutorImpl}"
  - "folly::{Future,SemiFuture,Promise,Try,futures,coro,fibers,Function,detail::function,Baton}"
  - "folly::{ThreadLocal,ThreadLocalPtr,SingletonThreadLocal,RequestContext}"
  - "folly::{RequestContextScopeGuard,RequestContextSaverScopeGuard,ShallowCopyRequestContextScopeGuard}"
models:
  - calls: ["folly::Function::(construct)"]
    do: this = wrap()
  - calls: ["folly::Function::operator="]
    do: let old = this; this = wrap(); destroy(*old)
  - calls: ["folly::Function::(move)"]
    do: this = arg0; arg0 = 0
  - calls: ["folly::Function::(destroy)"]
    do: destroy(*this)
  - calls: ["folly::Function::operator bool", "folly::ExecutorKeepAlive::operator bool"]
    do: return this != 0
  - calls: ["folly::{Function,detail::function::FunctionTraits}::{operator(),(callable)}"]
    do: return forward(*this)

  - calls: ["folly::{CPUThreadPoolExecutor,FutureExecutor}::(construct)"]
    do: 'executor(this, argc() == 0 ? -1 : is(arg0, "std::pair") ? arg0.first : arg0)'
  # A task added from a worker goes to that same worker.
  - calls: ["folly::IOThreadPoolExecutor::(construct)"]
    do: executor(this, arg0, "strands")
  - calls: [folly::ThreadPoolExecutor::setNumThreads]
    do: executor(this, arg0)
  - calls: [folly::ThreadPoolExecutor::numThreads]
    do: return threads(this)
  - calls: ["folly::ThreadPoolExecutor::{join,stop}", "folly::{CPU,IO}ThreadPoolExecutor::(destroy)"]
    do: drain(this)
  - calls: ["folly::ThreadedExecutor::(construct)"]
    do: this.starts_threads = 1
  - calls: ["folly::InlineExecutor::(construct)"]
    do: this.runs_inline = 1
  - calls: [folly::InlineExecutor::instance]
    do: static inline_executor { inline_executor.runs_inline = 1; } return inline_executor
  - calls: [folly::detail::SerialExecutorImpl::create]
    do: let serial = new(); executor(*serial, 1); runs_on(*serial, *arg0); return serial
  - calls: ["folly::getGlobalCPUExecutor{,WeakRef}"]
    do: static global_cpu_executor { executor(global_cpu_executor, cores()); } return &global_cpu_executor
  - calls: [folly::getGlobalIOExecutor]
    do: static global_io_executor { executor(global_io_executor, cores(), "strands"); } return &global_io_executor

  - calls: ["folly::ExecutorKeepAlive::{(construct),operator=}"]
    do: 'this = argc() > 0 ? arg0 : 0'
  - calls: ["folly::ExecutorKeepAlive::{get,operator->,copy,get_alias}"]
    do: return this
  - calls: ["folly::ExecutorKeepAlive::operator*"]
    do: return *this
  - calls: ["folly::{Executor::,}getKeepAliveToken"]
    do: 'return is_pointer(arg0) || is(arg0, "folly::ExecutorKeepAlive") ? arg0 : &arg0'

  # Every executor carries the request context to the task, and restores its own.
  - define: folly_run(context, state, work, input)
    do: let &current = *folly_context(); let own = current; current = context; run_step(state, work, input); current = own
  - define: folly_add(on, context, state, work, input)
    do: >
      if (certainly(!on || on->runs_inline)) folly_run(context, state, work, input);
      else if (certainly(on->starts_threads)) spawn("task") { folly_run(context, state, work, input); }
      else submit(*on) { folly_run(context, state, work, input); }
  - define: folly_call(on, position)
    do: let state = new(); folly_add(on, *folly_context(), state, pack(position, 1), new()); return state
  - calls:
      - "folly::{Executor,ThreadPoolExecutor,CPUThreadPoolExecutor,IOThreadPoolExecutor,ThreadedExecutor,InlineExecutor,detail::SerialExecutorImpl}::add{,WithPriority}"
      - "folly::{EventBase,ScopedEventBaseThread}::add"
      - "folly::EventBase::runInEventBaseThread{,AlwaysEnqueue}"
    do: folly_call(&this, 0)

  - calls: ["folly::EventBase::(construct)"]
    do: executor(this, 0)
  - calls: ["folly::EventBase::loop{,Forever}"]
    do: serve(this)
  - calls: ["folly::ScopedEventBaseThread::(construct)"]
    do: executor(this, 1)
  - calls: [folly::ScopedEventBaseThread::getEventBase]
    do: return &this
  - calls: ["folly::EventBase::{isInEventBaseThread,inRunningEventBaseThread}"]
    do: return on_worker(this)
  # On the loop's own thread the first form logs an error and returns.
  - calls: ["folly::EventBase::run{,ImmediatelyOrRun}InEventBaseThreadAndWait"]
    do: if (!on_worker(this)) await(folly_call(&this, 0)); else if (!calls("runInEventBaseThreadAndWait")) invoke(arg0)

  # A future also knows the executor, `on`, of its next continuation.
  - calls: ["folly::{Future,SemiFuture}::{(construct),operator=}"]
    do: 'this.on = 0; this = argc() == 0 ? ready_state(new()) : is_chainable(arg0) ? arg0 : ready_state(clone(arg0))'
  - calls: ["folly::make{,Semi}Future"]
    do: 'result.on = 0; result = ready_state(argc() > 0 ? clone(arg0) : new())'
  - calls: ["folly::Promise::(construct)"]
    do: this = new()
  - calls: ["folly::Promise::get{,Semi}Future", "folly::{Future,SemiFuture}::{semi,toUnsafeFuture}"]
    do: result = this; result.on = 0
  - calls: ["folly::Promise::set{Value,Try,Exception}"]
    do: 'this->value = calls("setValue") && argc() > 0 ? clone(arg0) : unknown(); this->ready = 1; signal()'
  - calls: [folly::Promise::setWith]
    do: run_into(this, *pack(0))
  - calls: [folly::FutureExecutor::addFuture]
    do: result = folly_call(&this, 0); result.on = 0
  - calls: [folly::via]
    do: 'result.on = arg0; result = argc() == 2 && is_callable(arg1) ? folly_call(arg0, 1) : ready_state(new())'
  - calls: ["folly::{Future,SemiFuture}::via"]
    do: result = this; result.on = arg0
  - define: folly_then(before, on)
    do: >
      let work = pack(0); let state = new(); let context = *folly_context();
      if (certainly(before->immediate && on)) folly_add(on, context, state, work, before->value);
      else spawn("inherits") { while (!before->ready) block(); folly_add(on, context, state, work, before->value); }
      return state
  - calls: ["folly::Future::{then,thenValue,thenTry,ensure}"]
    do: result = folly_then(this, this.on); result.on = this.on
  - calls: ["folly::Future::then{,Value,Try}Inline", "folly::SemiFuture::defer{,Value,Ensure}"]
    do: result = folly_then(this, 0); result.on = this.on
  - calls: ["folly::{Future,SemiFuture}::{thenError,deferError,unit}"]
    do: result = this; result.on = this.on
  - calls: ["folly::collect{,All}{,Unsafe}"]
    do: result = state_of_all(argc()); result.on = 0
  - calls: ["folly::{Future,SemiFuture}::{get,getTry,wait}"]
    do: if (argc() > 0) pause(); else await(this); if (calls("get")) return *this->value
  - calls: [folly::futures::detail::FutureBase::isReady]
    do: return this->ready != 0

  # A coroutine starts when it is awaited: in that place, or on the executor `on`.
  - calls: ["folly::coro::Task::(lazy)"]
    do: this.body = &arg0; this.on = 0
  - calls: ["folly::coro::detail::adl::WithExecutorFunction::operator()"]
    do: result.body = arg1.body; result.on = arg0
  - calls: [folly::coro::Task::scheduleOn]
    do: result.body = this.body; result.on = arg0
  - define: folly_start(&task)
    do: >
      let state = new(); let body = task.body; let context = *folly_context();
      if (!certainly(task.on) || certainly(task.on->runs_inline) || certainly(task.on->starts_threads)) {
        catching() { run_lazy(body); } state->ready = 1;
      } else submit(*task.on) {
        let own = folly_swap_context(context); catching() { run_lazy(body); } folly_swap_context(own);
        state->ready = 1; signal();
      }
      state->value = box(unknown()); return state
  - calls: ["folly::coro::Task::(await)"]
    do: run_lazy(this.body)
  - calls: ["folly::coro::TaskWithExecutor::(await)"]
    do: folly_start(this); pause()
  - calls: [folly::coro::TaskWithExecutor::start]
    do: let state = folly_start(this); if (argc() == 0) { result = state; result.on = 0; }
  - calls: ["folly::coro::blocking_wait_fn::operator()"]
    do: if (argc() == 1 && is(arg0, "folly::coro::Task{,WithExecutor}")) await(folly_start(arg0))

  - calls: ["folly::Baton::{(construct),reset}"]
    do: this.posted = 0
  - calls: [folly::Baton::post]
    do: this.posted = 1; signal()
  - calls: [folly::Baton::wait]
    do: while (!this.posted) block("untimed")
  - calls: ["folly::Baton::{ready,try_wait,try_wait_for,try_wait_until,timed_wait}"]
    do: if (argc() > 0) pause(); return this.posted

  - calls: ["folly::ThreadLocal::{get,operator->}"]
    do: return &per_thread(this)
  - calls: ["folly::ThreadLocal::operator*", "folly::ThreadLocalPtr::{get,operator->,operator bool}"]
    do: return per_thread(this)
  - calls: ["folly::ThreadLocalPtr::operator*"]
    do: return *per_thread(this)
  - calls: [folly::ThreadLocalPtr::reset]
    do: 'per_thread(this) = argc() > 0 ? arg0 : 0'
  - calls: [folly::ThreadLocalPtr::release]
    do: let held = per_thread(this); per_thread(this) = 0; return held
  # What follows a reset is out of sight, and what all threads add to is meant to stay.
  - calls: ["folly::ThreadLocal{,Ptr}::accessAllThreads", folly::ThreadLocal::reset]
    do: per_thread(this, "persists")

  - define: folly_context()
    do: thread_local RequestContext { RequestContext = 0; } return &RequestContext
  - define: folly_swap_context(context)
    do: let &current = *folly_context(); let old = current; current = context; return old
  - calls: [folly::RequestContext::create]
    do: share(result, folly_swap_context(new()), 0)
  - calls: [folly::RequestContext::setContext]
    do: share(result, folly_swap_context(arg0), 0)
  - calls: [folly::RequestContext::saveContext]
    do: share(result, *folly_context(), 0)
  - calls: ["folly::RequestContext::{get,try_get}"]
    do: use(*folly_context())
  - calls: ["folly::RequestContextSaverScopeGuard::(construct)"]
    do: this = *folly_context()
  - calls: ["folly::RequestContextScopeGuard::(construct)"]
    do: 'this = folly_swap_context(argc() > 0 ? arg0 : new())'
  - calls: ["folly::ShallowCopyRequestContextScopeGuard::(construct)"]
    do: this = folly_swap_context(new())
  - calls: ["folly::{RequestContext,RequestContextSaver,ShallowCopyRequestContext}ScopeGuard::(destroy)"]
    do: folly_swap_context(this)
