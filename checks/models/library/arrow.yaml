# Apache Arrow. Only these classes are sealed, so that Arrow itself can be checked.
sealed: ["arrow::{Result,Future,io::IOContext}", "arrow::internal::{Executor,ThreadPool,TaskGroup}"]
models:
  # A Result points to its value, and is 0 after an error.
  - define: arrow_value(&holder)
    do: >
      if (argc() == 0 || is(arg0, "arrow::Status")) return 0;
      if (!is(arg0, "arrow::Result")) return make(holder);
      if (!arg0) return 0;
      let value = template_argument(holder, 0); move(*value, *arg0); return value
  - calls: ["arrow::Result::(construct)"]
    do: this = arrow_value(this)
  - calls: ["arrow::Result::(copy)"]
    do: 'this = arg0 ? clone(*arg0) : 0'
  - calls: ["arrow::Result::(move)"]
    do: this = arg0; arg0 = 0
  - calls: ["arrow::Result::(destroy)"]
    do: destroy(*this)
  - calls: [arrow::Result::ok]
    do: return this != 0
  - calls: ["arrow::Result::{ValueOrDie,ValueUnsafe,MoveValueUnsafe,operator*}"]
    do: return *this
  - calls: ["arrow::Result::operator->"]
    do: return this

  - calls: ["arrow::internal::ThreadPool::Make{,Eternal}"]
    do: >
      let holder = template_argument(result, 0); let pool = template_argument(*holder, 0);
      own(*holder, pool, 0); executor(*pool, arg0); result = holder
  - define: arrow_cpu_pool()
    do: static cpu_thread_pool { executor(cpu_thread_pool, cores()); } return &cpu_thread_pool
  - define: arrow_io_pool()
    do: static io_thread_pool { executor(io_thread_pool, 8); } return &io_thread_pool
  - calls: [arrow::internal::GetCpuThreadPool]
    do: return arrow_cpu_pool()
  - calls: [arrow::io::internal::GetIOThreadPool]
    do: return arrow_io_pool()
  - calls: [arrow::SetCpuThreadPoolCapacity]
    do: executor(*arrow_cpu_pool(), arg0)
  - calls: [arrow::io::SetIOThreadPoolCapacity]
    do: executor(*arrow_io_pool(), arg0)
  - calls: [arrow::GetCpuThreadPoolCapacity]
    do: return threads(*arrow_cpu_pool())
  - calls: [arrow::internal::ThreadPool::SetCapacity]
    do: executor(this, arg0)
  - calls: ["arrow::internal::{Executor,ThreadPool}::GetCapacity"]
    do: return threads(this)
  - calls: ["arrow::internal::{Executor,ThreadPool}::{OwnsThisThread,IsCurrentExecutor}"]
    do: return on_worker(this)
  - calls: ["arrow::internal::ThreadPool::{WaitForIdle,Shutdown}"]
    do: drain(this)
  # The two constructors that take an executor have three and four parameters.
  - calls: ["arrow::io::IOContext::(construct)"]
    do: 'this = argc() >= 3 ? arg(argc() - 3) : arrow_io_pool()'
  - calls: [arrow::io::IOContext::executor]
    do: return this
  - calls: [arrow::io::default_io_context]
    do: return arrow_io_pool()

  # Hints and a stop token may come before the callable.
  - calls: [arrow::internal::Executor::Spawn]
    do: let work = pack(!is_callable(arg0), 1); submit(this) { invoke(*work); destroy(*work); }
  - calls: [arrow::internal::Executor::Submit]
    do: >
      let work = pack(is_callable(arg0) ? 0 : is_callable(arg1) ? 1 : 2); let state = new();
      submit(this) { run_step(state, work, new()); }
      result = template_argument(result, 0); *result = state
  - calls: ["arrow::internal::Executor::Transfer{,Always}"]
    do: return *box(arg0)

  - calls: ["arrow::Future::(construct)"]
    do: 'this = argc() == 0 ? 0 : ready_state(is(arg0, "arrow::Result") ? arg0 : unknown())'
  - calls: [arrow::Future::Make]
    do: result = new()
  - calls: [arrow::Future::MakeFinished]
    do: 'result = ready_state(is(arg0, "arrow::Result") && arg0 ? clone(*arg0) : unknown())'
  - calls: [arrow::Future::MarkFinished]
    do: 'this->value = is(arg0, "arrow::Result") && arg0 ? clone(*arg0) : unknown(); this->ready = 1; signal()'
  - calls: ["arrow::Future::operator T"]
    do: result = this
  - calls: [arrow::Future::is_valid]
    do: return this != 0
  - calls: [arrow::Future::is_finished]
    do: return this->ready != 0
  - calls: ["arrow::Future::{result,MoveResult}"]
    do: await(this); return this->value + 0
  - calls: ["arrow::Future::{Wait,status}"]
    do: if (argc() > 0) return await_for(this); await(this)
  - calls: ["arrow::Future::{Then,AddCallback}"]
    do: >
      let before = this; let work = pack(0, 1); let state = new();
      spawn("inherits") { while (!before->ready) block(); run_step(state, work, before->value); }
      return state
  - calls: ["arrow::All{,Complete,Finished}"]
    do: result = state_of_all(1)

  - calls: ["arrow::internal::TaskGroup::Make{Serial,Threaded}"]
    do: 'let group = new(); group->on = calls("MakeThreaded") ? arg0 : 0; own(result, group, 0)'
  - calls: [arrow::internal::TaskGroup::Append]
    do: >
      if (!this.on) { invoke(arg0); return; }
      let work = pack(0); let group = &this; this.count += 1;
      submit(*this.on) { invoke(*work); destroy(*work); release(group->count, -1); }
  - calls: [arrow::internal::TaskGroup::Finish]
    do: wait_for_zero(this.count)
