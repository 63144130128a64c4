# cpprestsdk's pplx, as on Linux. A task knows the pool, `on`, that its continuations
# use; it is unknown when the options name another scheduler.
sealed: [pplx, crossplat]
models:
  - define: pplx_pool()
    do: static pplx_threadpool { executor(pplx_threadpool, 40); } return &pplx_threadpool
  - calls: [crossplat::threadpool::initialize_with_threads]
    do: executor(*pplx_pool(), arg0)
  - calls: [pplx::set_ambient_scheduler]
    do: executor(*pplx_pool(), -1)
  - calls: ["pplx::task_options::(construct)"]
    do: this = argc() > 0 && !is(arg0, "pplx::cancellation_token") && !is(arg0, "pplx::task_continuation_context")
  - define: pplx_scheduler(usual)
    do: 'return argc() > 1 && is(arg1, "pplx::task_options") && arg1 ? unknown() : usual'

  # A continuation that takes its antecedent gets a task made from the value.
  - define: pplx_start(&task)
    do: >
      task.on = pplx_scheduler(pplx_pool());
      if (argc() == 0) task = 0;
      else if (is(arg0, "pplx::task") || is(arg0, "pplx::task_completion_event")) task = arg0;
      else if (!is_callable(arg0)) task = ready_state(clone(arg0));
      else { let work = pack(0, 1); let state = new(); submit(*task.on) { run_step(state, work, new()); } task = state; }
  - calls: ["pplx::task::(construct)"]
    do: pplx_start(this)
  - calls: [pplx::create_task]
    do: pplx_start(result)
  - calls: [pplx::task_from_result]
    do: result = ready_state(clone(arg0)); result.on = pplx_pool()
  - calls: [pplx::task::then]
    do: >
      let before = this; let on = pplx_scheduler(this.on); let work = pack(0, 1); let state = new();
      spawn("inherits") { while (!before->ready) block(); submit(*on) { run_step(state, work, before->value); } }
      result = state; result.on = on
  - calls: [pplx::when_all]
    do: result = state_of_all(2); result.on = pplx_pool()
  - calls: ["pplx::task::{get,wait}"]
    do: while (!this->ready) block(); if (calls("get")) return *this->value
  - calls: [pplx::task::is_done]
    do: return this->ready != 0
  - calls: ["pplx::task_completion_event::(construct)"]
    do: this = new()
  - calls: ["pplx::task_completion_event::set{,_exception}"]
    do: 'this->value = calls("set") && argc() > 0 ? clone(arg0) : unknown(); this->ready = 1; signal()'
