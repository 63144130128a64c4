# dp::thread_pool. Each worker has a queue and only its owner is woken, so a child
# can be left behind its waiting parent.
sealed: [dp::thread_pool]
models:
  - calls: ["dp::thread_pool::(construct)"]
    do: executor(this, arg0, "unordered strands")
  - calls: ["dp::thread_pool::enqueue{,_detach}"]
    do: return enqueue(this, 0)
  - calls: ["dp::thread_pool::{wait_for_tasks,(destroy)}"]
    do: drain(this)
  - calls: [dp::thread_pool::size]
    do: return threads(this)
