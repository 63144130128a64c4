# The thread_pool library that Debian ships as libthread-pool-dev. It deals tasks
# to the workers' queues in turn and wakes only the owner, so a child can land
# behind its waiting parent while others sleep.
# Its older releases, and others' pools of this name, have source files to read.
unless_built: ["thread_pool::ThreadPool::*"]
models:
  - calls: ["thread_pool::ThreadPool::(construct)"]
    do: 'executor(this, certainly(arg0 == 0) ? 1 : arg0, "strands")'
  - calls: ["thread_pool::ThreadPool::(destroy)"]
    do: drain(this)
  - calls: [thread_pool::ThreadPool::Submit]
    do: return enqueue(this, 0)
  - calls: [thread_pool::ThreadPool::num_threads]
    do: return threads(this)
  - calls: [thread_pool::ThreadPool::thread_map]
    do: let workers = new(); if (on_worker(this)) entry(*workers, this_thread())->second = unknown(); return *workers
