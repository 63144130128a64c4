# cpp-httplib. A server runs its handlers on one pool, for any number of requests at once.
sealed: [httplib]
# The constructor says how many threads the macros ask for.
read: [httplib::Server::Server]
models:
  # From 0.33 there are three arguments, and the pool grows to the second.
  - calls: ["httplib::ThreadPool::(construct)"]
    do: 'executor(this, argc() > 2 ? max(arg0, arg1) : arg0)'
  - calls: ["httplib::{ThreadPool,TaskQueue}::enqueue"]
    do: enqueue(this, 0); return 1
  - calls: ["httplib::{ThreadPool,TaskQueue}::shutdown"]
    do: drain(this)

  # The hooks of one request run around its handler, on the same thread.
  - define: httplib_serve(&server, handler)
    do: >
      executor(server, max(8, cores() - 1), "unordered");
      repeat(unknown()) {
        submit(server) {
          catching() { invoke(*server.before); if (handler) invoke(*handler); }
          catching() { invoke(*server.after); invoke(*server.logger); }
        }
      }
  - calls: ["httplib::Server::{Get,Post,Put,Patch,Delete,Options}", "httplib::Server::set_{error,exception}_handler"]
    do: httplib_serve(this, pack(argc() - 1))
  - calls: ["httplib::Server::set_pre_{routing,request}_handler"]
    do: this.before = pack(0); httplib_serve(this, 0)
  - calls: [httplib::Server::set_post_routing_handler]
    do: this.after = pack(0); httplib_serve(this, 0)
  - calls: [httplib::Server::set_logger]
    do: this.logger = pack(0); httplib_serve(this, 0)
  # Nothing is assumed about the size of a task queue that the program wrote.
  - calls: ["httplib::Server::listen{,_after_bind}"]
    do: >
      if (certainly(this.new_task_queue)) {
        let queue = invoke(*this.new_task_queue);
        executor(this, is(*queue, "httplib::ThreadPool") ? threads(*queue) : -1);
      }
      pause()
