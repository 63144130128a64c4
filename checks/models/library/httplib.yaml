# cpp-httplib. A server runs its handlers on one pool, for any number of requests at once.
sealed: [httplib]
models:
  # From 0.33 there are three arguments, and the pool grows to the second.
  - calls: ["httplib::ThreadPool::(construct)"]
    do: 'executor(this, argc() > 2 ? max(arg0, arg1) : arg0)'
  - calls: ["httplib::{ThreadPool,TaskQueue}::enqueue"]
    do: enqueue(this, 0); return 1
  - calls: ["httplib::{ThreadPool,TaskQueue}::shutdown"]
    do: drain(this)

  - calls: ["httplib::{,SSL}Server::(construct)"]
    do: executor(this, max(8, cores() - 1), "unordered"); this.new_task_queue = 0
  - calls: ["httplib::Server::{Get,Post,Put,Patch,Delete,Options}", "httplib::Server::set_{pre_routing_handler,post_routing_handler,error_handler,logger}"]
    do: let handler = pack(argc() - 1); repeat(unknown()) { submit(this) { catching() { invoke(*handler); } } }
  # Nothing is assumed about the size of a task queue that the program wrote.
  - calls: ["httplib::Server::listen{,_after_bind}"]
    do: >
      if (this.new_task_queue) {
        let queue = invoke(*this.new_task_queue);
        executor(this, is(*queue, "httplib::ThreadPool") ? threads(*queue) : -1);
      }
      pause()
