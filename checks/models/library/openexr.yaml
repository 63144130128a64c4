# OpenEXR's IlmThread, whose namespace carries the version and is not inline.
sealed: ["IlmThread{,_2_5,_3_0,_3_1,_3_2,_3_3,_3_4}"]
models:
  - calls: ["IlmThread{,_2_5,_3_0,_3_1,_3_2,_3_3,_3_4}::ThreadPool::{(construct),setNumThreads}"]
    do: executor(this, arg0)
  - calls: ["IlmThread{,_2_5,_3_0,_3_1,_3_2,_3_3,_3_4}::ThreadPool::numThreads"]
    do: return threads(this)
  - calls: ["IlmThread{,_2_5,_3_0,_3_1,_3_2,_3_3,_3_4}::ThreadPool::estimateThreadCountForFileIO"]
    do: return cores()
  - define: exr_global_pool()
    do: static globalThreadPool { executor(globalThreadPool, 0); } return &globalThreadPool
  - calls: ["IlmThread{,_2_5,_3_0,_3_1,_3_2,_3_3,_3_4}::ThreadPool::globalThreadPool"]
    do: return *exr_global_pool()
  - calls: ["Imf{,_2_5,_3_0,_3_1,_3_2,_3_3,_3_4}::setGlobalThreadCount"]
    do: executor(*exr_global_pool(), arg0)

  - define: exr_run(task)
    do: let group = task->_group; call_method(*task, "execute"); destroy(*task); if (group) { group->pending -= 1; signal(); }
  # Tasks are taken newest first, and run on the spot if there are no threads.
  - define: exr_add(&pool, task)
    do: if (certainly(threads(pool) == 0)) exr_run(task); else submit(pool, "unordered") { exr_run(task); }
  - calls: ["IlmThread{,_2_5,_3_0,_3_1,_3_2,_3_3,_3_4}::ThreadPool::addTask"]
    do: exr_add(this, arg0)
  - calls: ["IlmThread{,_2_5,_3_0,_3_1,_3_2,_3_3,_3_4}::ThreadPool::addGlobalTask"]
    do: exr_add(*exr_global_pool(), arg0)
  - calls: ["IlmThread{,_2_5,_3_0,_3_1,_3_2,_3_3,_3_4}::Task::(construct)"]
    do: this._group = arg0; if (arg0) arg0->pending += 1
  - calls: ["IlmThread{,_2_5,_3_0,_3_1,_3_2,_3_3,_3_4}::Task::group"]
    do: return this._group
  - calls: ["IlmThread{,_2_5,_3_0,_3_1,_3_2,_3_3,_3_4}::TaskGroup::(construct)"]
    do: this.pending = 0
  - calls: ["IlmThread{,_2_5,_3_0,_3_1,_3_2,_3_3,_3_4}::TaskGroup::(destroy)"]
    do: wait_for_zero(this.pending)

  - calls: ["IlmThread{,_2_5,_3_0,_3_1,_3_2,_3_3,_3_4}::Semaphore::(construct)"]
    do: this.count = arg0; resources(this.count)
  - calls: ["IlmThread{,_2_5,_3_0,_3_1,_3_2,_3_3,_3_4}::Semaphore::wait"]
    do: acquire(this.count, 1)
  - calls: ["IlmThread{,_2_5,_3_0,_3_1,_3_2,_3_3,_3_4}::Semaphore::tryWait"]
    do: return try_acquire(this.count, 1)
  - calls: ["IlmThread{,_2_5,_3_0,_3_1,_3_2,_3_3,_3_4}::Semaphore::post"]
    do: release(this.count, 1)
