# LLVM's thread pool and parallel loops. A pool's futures are deferred, so a
# thread that waits for one runs its task if no worker has yet.
sealed: ["llvm::{ThreadPoolInterface,StdThreadPool,ThreadPool,ThreadPoolTaskGroup,ThreadPoolStrategy,unique_function,function_ref}"]
models:
  - calls: ["llvm::ThreadPoolStrategy::(construct)"]
    do: this.ThreadsRequested = 0; this.Limit = 0
  - define: llvm_thread_count(&strategy)
    do: >
      let wanted = strategy.ThreadsRequested;
      return certainly(wanted == 0) ? cores() : certainly(strategy.Limit) && !certainly(wanted <= 2) ? min(wanted, cores()) : wanted
  - calls: [llvm::ThreadPoolStrategy::compute_thread_count]
    do: return llvm_thread_count(this)
  - calls: ["llvm::{Std,}ThreadPool::(construct)"]
    do: executor(this, llvm_thread_count(arg0))
  - calls: ["llvm::{Std,}ThreadPool::(destroy)"]
    do: drain(this)
  - calls: ["llvm::{ThreadPoolInterface,StdThreadPool,ThreadPool}::{getMaxConcurrency,getThreadCount}"]
    do: return threads(this)
  - calls: ["llvm::{Std,}ThreadPool::isWorkerThread"]
    do: return on_worker(this)

  - define: llvm_async(&pool, &group, first)
    do: >
      let work = pack(first); let state = new(); group.pending += 1;
      let task = submit(pool) { run_into(state, *work); group.pending -= 1; signal(); }
      state->task = task; return state
  - define: llvm_wait(&pool, &group)
    do: if (on_worker(pool)) help(pool); wait_for_zero(group.pending)
  - calls: ["llvm::ThreadPool{,Interface}::async"]
    do: 'return is(arg0, "llvm::ThreadPoolTaskGroup") ? llvm_async(this, arg0, 1) : enqueue_stealable(this, 0)'
  - calls: ["llvm::{ThreadPoolInterface,StdThreadPool,ThreadPool}::wait"]
    do: if (argc() == 0) drain(this); else llvm_wait(this, arg0)
  - calls: ["llvm::ThreadPoolTaskGroup::(construct)"]
    do: this.pool = &arg0; this.pending = 0
  - calls: [llvm::ThreadPoolTaskGroup::async]
    do: return llvm_async(*this.pool, this, 0)
  - calls: ["llvm::ThreadPoolTaskGroup::{wait,(destroy)}"]
    do: llvm_wait(*this.pool, this)

  # A nested loop runs on the worker that calls it.
  - calls: [llvm::parallelFor]
    do: >
      static parallel_pool { executor(parallel_pool, cores()); }
      let body = &arg2; let parts = new();
      repeat(arg1 - arg0) {
        let index = box(unknown());
        if (on_worker(parallel_pool)) invoke(*body, *index);
        else { parts->pending += 1; submit(parallel_pool) { invoke(*body, *index); parts->pending -= 1; signal(); } }
      }
      wait_for_zero(parts->pending)

  - calls: ["llvm::unique_function::(construct)"]
    do: this = wrap()
  - calls: ["llvm::function_ref::(construct)"]
    do: 'this = argc() > 0 && is_callable(arg0) ? &arg0 : 0'
  - calls: ["llvm::unique_function::(move)"]
    do: this = arg0; arg0 = 0
  - calls: ["llvm::{unique_function,function_ref}::{operator(),(callable)}"]
    do: return forward(*this)
  - calls: ["llvm::{unique_function,function_ref}::operator bool"]
    do: return this != 0
